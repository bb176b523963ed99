import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { isMoving, riskOfQuestion, riskOfWords } from '../../src-main/script/risk-words';
import { CONSEQUENCES, ENGLISH } from '../../src-main/script/risk-words/english';
import { plain } from '../../src-main/script/risk-words/plain';
import { isLabel, type Translation, translationsOf } from './catalogues';
import { kindInEnglish } from './meanings';
import { HELD_OUT, LANGUAGES, type Source, SOURCES } from './sources';

function share(some: readonly unknown[], all: readonly unknown[]): string {
  if (all.length === 0) return 'none to count';
  return `${some.length} of ${all.length} (${((100 * some.length) / all.length).toFixed(2)}%)`;
}

/** A translation counts as risky when the English rules flag its source. Nobody has labelled it. */
function measure(name: string, sources: readonly Source[], folder: string): void {
  const all = translationsOf(sources, folder).filter(({ language }) => language !== 'dictionary');
  const labels = all.filter(({ english }) => isLabel(english));
  const flagged = new Set(labels.filter(({ text }) => riskOfWords(text)));
  const risky = labels.filter(({ language, english }) => language !== 'en' && kindInEnglish(plain(english)));
  const ordinary = labels.filter(({ english }) => !kindInEnglish(plain(english)));
  const commands = risky.filter(({ english }) => kindInEnglish(plain(english).split(' ')[0] ?? ''));
  const deleting = commands.filter(({ english }) => /^(delete|remove)\b/.test(plain(english)));
  const questions = all.filter(
    ({ language, english }) =>
      language !== 'en' &&
      english.endsWith('?') &&
      (kindInEnglish(plain(english)) || Object.values(CONSEQUENCES).some((one) => one.test(plain(english)))),
  );
  const staying = labels.filter(({ english }) => !ENGLISH.moving.test(plain(english)));
  const caught = (rows: Translation[]): Translation[] => rows.filter((row) => flagged.has(row));
  const lists = {
    missed: commands.filter((row) => !flagged.has(row)),
    alarms: caught(ordinary),
    moving: staying.filter(({ text }) => isMoving(text)),
  };

  console.log(`${name}
  risky labels caught: ${share(caught(risky), risky)}
  of those that begin with the risky word: ${share(caught(commands), commands)}
  of those that begin with Delete or Remove: ${share(caught(deleting), deleting)}
  risky questions caught: ${share(
    questions.filter(({ text }) => riskOfQuestion(text)),
    questions,
  )}
  false alarms: ${share(lists.alarms, ordinary)}
  taken for moving, though their English is not: ${share(lists.moving, staying)}`);
  for (const language of ['en', ...LANGUAGES]) {
    const [good, bad] = [risky, ordinary].map((rows) => rows.filter((row) => row.language === language));
    if (good && bad)
      console.log(`  ${language}: caught ${share(caught(good), good)}, alarms ${share(caught(bad), bad)}`);
  }
  for (const [list, rows] of Object.entries(lists)) {
    const lines = rows.map(({ language, english, text }) => `${language}\t${english}\t${text}\n`);
    writeFileSync(path.join(folder, `${name}-${list}.tsv`), lines.join(''));
  }
}

export function run(folder: string): void {
  measure('sources', SOURCES, folder);
  measure('held-out', HELD_OUT, folder);
}
