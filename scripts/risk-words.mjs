// Writes src-main/script/risk-words/words.json from the translations of real applications. It runs on Debian, and
// keeps what it downloads in FOLDER.
//
//   node scripts/risk-words.mjs FOLDER            writes the words
//   node scripts/risk-words.mjs FOLDER measure    counts misses and false alarms, and lists them in FOLDER
import path from 'node:path';
import { runnerImport } from 'vite';

const [folder, task] = process.argv.slice(2);
if (!folder) {
  console.error('Name a folder for the downloads: node scripts/risk-words.mjs FOLDER [measure]');
  process.exit(2);
}
const entry = task === 'measure' ? 'measure.ts' : 'generate.ts';
const { module } = await runnerImport(path.join(import.meta.dirname, 'risk-words', entry));
module.run(path.resolve(folder));
