import type { Entry } from '../../src-shared/ledger';
import { groupBy } from '../base/maps';
import { shorten } from '../screen/control';
import type { Content } from '../ports/model';
import { section } from './briefing';
import { text } from './dialogue';
import type { TaskList } from '../run/task-list';
import type { Ledger } from '../run/ledger';
import type { Picture } from '../run/ledger/album';
import type { FileFact, Survey } from '../run/ledger/file-watch';
import { type Line, select } from './selection';
import { captionOf, describeEntry } from '../run/ledger/wording';

/** In characters, but for the sets and the pictures. */
const MAX = { line: 3000, keys: 2000, exceptions: 16_000, files: 6000, lookUp: 12_000, sets: 12, pictures: 6 };

const FILE_STATES: Record<FileFact['state'], string> = {
  created: 'created',
  changed: 'changed',
  written: 'created or changed',
  arrived: 'moved, copied or renamed to here',
  gone: 'deleted, moved or renamed',
  rearranged: 'a folder in which something was added, removed or renamed',
  unchanged: 'unchanged',
  absent: 'does not exist',
};

/** The ledger as the verifier gets it: of bounded size, with a way to look up the rest. */
export class Dossier {
  private readonly lines: Line[];

  constructor(
    private readonly ledger: Ledger,
    private readonly tasks: TaskList,
    private readonly survey: Survey,
  ) {
    this.lines = ledger.entries
      .map((entry, index) => ({ index, words: describeEntry(entry) }))
      .filter(({ words }) => words !== undefined)
      .map(({ index, words }, at) => ({ index, text: `${at + 1}. ${words}` }));
  }

  /** `share` is less than 1 for a model that cannot take it all. */
  sections(share: number): (string | undefined)[] {
    const { entries, lost } = this.ledger;
    const longest = MAX.line * Math.sqrt(share);
    const cut = ({ index, text: whole }: Line): Line => ({
      index,
      text: whole.length > longest ? `${shorten(whole, longest)} (${whole.length} characters in all)` : whole,
    });
    const { shown, leftOut } = select(entries, this.lines.map(cut), share);
    const places = new Map(this.lines.map(({ index }, place) => [index, place]));
    const placeOf = (line: Line | undefined): number => places.get(line?.index ?? -1) ?? -1;
    const withGaps = shown.map((line, at) => {
      const gap = placeOf(line) - placeOf(shown[at - 1]) - 1;
      return gap > 0 ? `(${gap} left out)\n${line.text}` : line.text;
    });
    const others = leftOut.slice(MAX.sets).flat().length;
    return [
      section('The ledger: what was sent and seen, in order', [
        lost > 0 && `The first ${lost} entries were lost with a damaged record.`,
        ...withGaps,
        lost === 0 && !entries.some(isSent) && 'No input was sent.',
      ]),
      section('Left out above, and to be looked up with `ledger`', [
        ...leftOut.slice(0, MAX.sets).map((set) => `${set.length} like ${shorten(set[0]?.text ?? '', 200)}`),
        others > 0 && `${others} others`,
      ]),
      section('Items of loops, as they stand now', this.itemLines(share)),
      section('Files since the work began, whoever changed them. Only those near the work were looked at', [
        ...fitting(this.fileLines, MAX.files * share),
        this.survey.others > 0 && `${this.survey.others} outside the permit changed too, and are not named.`,
        this.survey.isCutShort && 'There were more than could be looked at in time.',
      ]),
    ];
  }

  /** In order, with captions. `known` are the pictures that the verifier gets anyway, and `now` is the screen's text. */
  pictures(known: readonly Uint8Array[], now: string): Content[] {
    const { entries, lost, album } = this.ledger;
    const lastChange = lost + entries.findLastIndex((entry) => isSent(entry) || entry.kind === 'hold');
    const isPast = ({ place }: Picture): boolean => {
      const entry = entries[place - lost];
      if (entry?.kind === 'message') return !now.includes(JSON.stringify(entry.text.slice(0, 40)).slice(1, -1));
      return entry?.kind === 'input' || place < lastChange;
    };
    const seen = [...known];
    const isNew = ({ jpeg }: Picture): boolean =>
      !seen.some((one) => Buffer.compare(one, jpeg) === 0) && seen.push(jpeg) > 0;
    // The latest of each kind, then the one before it, and so on.
    return [...groupBy(album.pictures.filter(isPast).toReversed(), ({ kind }) => kind).values()]
      .flatMap((alike) => alike.map((picture, turn) => ({ picture, turn })))
      .sort((a, b) => a.turn - b.turn)
      .map(({ picture }) => picture)
      .filter(isNew)
      .slice(0, MAX.pictures)
      .sort((a, b) => a.place - b.place)
      .flatMap(({ place, jpeg }): Content[] => {
        const entry = entries[place - lost];
        const number = this.lines.findIndex(({ index }) => index === place - lost) + 1;
        return entry ? [text(`The picture of entry ${number}. ${captionOf(entry)}`), { type: 'image', jpeg }] : [];
      });
  }

  /** The whole lines that hold `find`, from the entry `from` on. `offset` skips characters of the answer. */
  lookUp({ find = '', from = 1, offset = 0 }: { find?: string; from?: number; offset?: number }): string {
    const later = this.lines.slice(Math.max(0, from - 1)).map((line) => line.text);
    const wanted = find.toLowerCase();
    const hits = [...later, ...this.fileLines].filter((line) => line.toLowerCase().includes(wanted));
    const all = hits.join('\n');
    const end = offset + MAX.lookUp;
    const rest = end < all.length ? `\n(It goes on at offset ${end}, of ${all.length}.)` : '';
    // Encoding mends a character that was cut in two.
    return `${hits.length} line(s).\n${Buffer.from(all.slice(offset, end)).toString()}${rest}`;
  }

  private get fileLines(): string[] {
    const isStill = ({ state }: FileFact): number => Number(state === 'unchanged' || state === 'absent');
    return this.survey.facts
      .toSorted((a, b) => isStill(a) - isStill(b))
      .map(
        ({ path, state, size }) =>
          `${JSON.stringify(path)}: ${FILE_STATES[state]}${size === undefined ? '' : `, ${size} bytes`}`,
      );
  }

  /** The journal knows which item a later attempt has settled, and the ledger which ones each subtask did. */
  private itemLines(share: number): string[] {
    const { tasks, ledger } = this;
    const bySubtask = groupBy(ledger.of('item'), ({ subtaskId }) => subtaskId);
    const listed = (title: string, keys: string[], room: number): string[] => {
      const quoted = keys.map((key) => JSON.stringify(key));
      return keys.length > 0 ? [`${title} (${keys.length}): ${fitting(quoted, room * share).join(', ')}`] : [];
    };
    const open = [...new Set(tasks.all.flatMap(({ id }) => tasks.unitOf(id).items.open))];
    const openAs = (wanted: string): string[] =>
      open.filter(({ status }) => status === wanted).map(({ label }) => label);
    const room = MAX.keys / Math.max(1, bySubtask.size / 4);
    return [
      ...[...bySubtask].flatMap(([id, items]) => {
        const keys = (wanted: string): string[] =>
          items.filter(({ status }) => status === wanted).map(({ key }) => key);
        return [
          ...listed(`Passed in subtask ${id}`, keys('passed'), room),
          ...listed(`Entered in subtask ${id}, with no check`, keys('entered'), room),
        ];
      }),
      ...listed('Still of unknown outcome, after input', openAs('unknown'), MAX.exceptions / 2),
      ...listed('Still failed, before any input', openAs('failed'), MAX.exceptions / 2),
    ];
  }
}

function isSent({ kind }: Entry): boolean {
  return kind === 'input' || kind === 'cut-off' || kind === 'earlier';
}

/** As many from both ends as fit, and how many lie between. */
function fitting(lines: readonly string[], room: number): string[] {
  let kept = 0;
  for (let left = room; kept < lines.length; kept++) {
    left -= (lines.at(kept % 2 === 0 ? kept / 2 : -(kept + 1) / 2)?.length ?? 0) + 2;
    if (left < 0) break;
  }
  if (kept === lines.length) return [...lines];
  const [head, tail] = [lines.slice(0, Math.ceil(kept / 2)), lines.slice(lines.length - Math.floor(kept / 2))];
  return [...head, `(${lines.length - kept} more, to be looked up)`, ...tail];
}
