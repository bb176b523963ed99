import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { badData, parseData, readDataFile } from '../data-file';

/** The test split begins with this made-up row, which the leaderboard leaves out. */
const PLACEHOLDER_ID = '0-0-0-0-0';
const HIDDEN_ANSWER = '?';

const textOrNumber = z.union([z.string(), z.number()]).transform(String);
const questionSchema = z
  .object({
    task_id: textOrNumber.pipe(z.string().min(1)),
    Question: z.string().trim().min(1),
    Level: textOrNumber.pipe(z.string().trim().regex(/^\d$/, 'expected 1, 2 or 3')),
    'Final answer': textOrNumber.nullish(),
    file_name: z.string().nullish(),
  })
  .transform(({ 'Final answer': answer, ...row }) => ({
    id: row.task_id,
    text: row.Question,
    level: row.Level,
    /** Missing in the test split. */
    answer: !answer || answer === HIDDEN_ANSWER ? undefined : answer,
    /** The attachment's name, as the data gives it. */
    fileName: row.file_name || undefined,
  }));
export type Question = z.infer<typeof questionSchema>;

/** `source` is metadata.jsonl or the folder that holds it. Attachments lie in `folder`. */
export async function readQuestions(source: string): Promise<{ folder: string; questions: Question[] }> {
  const isFolder = (await stat(source).catch(() => undefined))?.isDirectory();
  const file = path.resolve(source, isFolder ? 'metadata.jsonl' : '');
  if (file.endsWith('.parquet') || (!existsSync(file) && existsSync(file.replace(/\.jsonl$/, '.parquet')))) {
    throw badData(
      `The questions in ${source} are in Parquet form.`,
      "Convert them, for instance with pandas: read_parquet(FILE).to_json('metadata.jsonl', orient='records', lines=True).",
    );
  }
  const questions = new Map<string, Question>();
  for (const [index, line] of (await readDataFile(file)).split(/\r\n?|\n/).entries()) {
    if (line.trim() === '') continue;
    const where = `Line ${index + 1} of ${file}`;
    const question = parseData(questionSchema, line.trim(), where);
    const { id } = question;
    if (id === PLACEHOLDER_ID) continue;
    if (questions.has(id)) throw badData(`${where} repeats the task ${id}.`, 'Remove one of the two.');
    questions.set(id, question);
  }
  if (questions.size === 0) throw badData(`${file} holds no questions.`);
  return { folder: path.dirname(file), questions: [...questions.values()] };
}
