import { literalPattern } from '../../../src-shared/escaping';
import type { Place } from '../../../src-shared/permit';
import { baseName, isWithin, pathsIn } from '../../base/paths';
import { coversSite, placeOfAddress } from '../../screen/places/addresses';
import type { Files } from '../../script/files';

interface Words {
  text: string;
  /** They are the code that asks for the place, so whichever file they reach by a name is the one that is meant. */
  isCode: boolean;
  home: string;
}

/** Whether the user's own words spell out a place. It stands in where no model has read them for a permit. */
export async function isNamed(place: Place, words: Words, files: Files): Promise<boolean> {
  const { kind, name } = place;
  const { text, isCode, home } = words;
  if (kind === 'app') return new RegExp(`(?<!\\w)${literalPattern(name)}(?!\\w)`, 'i').test(text);
  if (kind === 'site')
    return (text.match(/https?:\/\/[^\s"'`]+/gi) ?? []).some((one) =>
      coversSite(placeOfAddress(one)?.name ?? '', name),
    );
  if (kind !== 'file' && kind !== 'folder') return false;
  const written = await Promise.all(pathsIn(text).map(async (path) => (await files.locate(path)).place.name));
  // The home folder is on the way to everything, and is not named by being mentioned.
  if (written.some((path) => isWithin(name, path) && !isWithin(home, path))) return true;
  if (kind === 'folder') return isCode;
  const own = baseName(name);
  // A file without an extension may be called like any common word, so it counts only as part of a path.
  const start = /.\.\w+$/.test(own) ? (isCode ? '(?<![\\w.-])' : '(?<![\\w./\\\\-])') : '[/\\\\]';
  if (!new RegExp(`${start}${literalPattern(own)}(?![\\w-]|\\.\\w)`, 'i').test(text)) return false;
  return isCode || (own.includes('.') && (await files.namesakes(own)).every((other) => other.place.name === name));
}
