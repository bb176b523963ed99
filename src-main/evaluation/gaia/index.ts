import { copyFile, mkdir, readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { badData } from '../data-file';
import { ANSWER_LINE, finalAnswer } from '../final-answer';
import type { Benchmark, Ending, Score, Trial, TrialScope } from '../task';
import { type Question, readQuestions } from './questions';
import { isCorrect } from './scoring';

const FORMAT = [
  `Answer this question with the applications on this computer, and ${ANSWER_LINE}.`,
  'That line holds only a number, as few words as possible, or a list of those with commas between them.',
  'Unless the question says otherwise, write numbers in digits with no thousands separator or unit,',
  'and words with no article or abbreviation.',
].join(' ');
const LFS_POINTER = 'version https://git-lfs';

/** `source` is GAIA's metadata.jsonl, or the folder that holds it and the attachments. */
export function gaiaBenchmark(source: string): Benchmark {
  return {
    async tasks() {
      const { folder, questions } = await readQuestions(source);
      return questions.map((question) => ({
        id: question.id,
        group: `level-${question.level}`,
        tags: [question.fileName ? 'attachment' : 'no-attachment'],
        setUp: (scope) => setUp(question, folder, scope),
      }));
    },
    files: (endings) => ({
      'submission.jsonl': endings
        .map((ending) => ({
          task_id: ending.taskId,
          model_answer: finalAnswer(ending),
          reasoning_trace: ending.summary,
        }))
        .map((line) => `${JSON.stringify(line)}\n`)
        .join(''),
    }),
  };
}

async function setUp({ text, answer, fileName }: Question, folder: string, scope: TrialScope): Promise<Trial> {
  const original = fileName && (await findAttachment(folder, fileName));
  const { home } = await scope.desktop();
  const trial = {
    instruction: `${text}\n\n${FORMAT}`,
    check: answer === undefined ? undefined : async (ending: Ending) => score(ending, answer),
  };
  if (!original) return trial;
  // The original lies beside the answers, and the agent may change what it is given.
  const copy = path.join(home, 'Documents', fileName);
  await mkdir(path.dirname(copy), { recursive: true });
  await copyFile(original, copy);
  return { ...trial, attachments: [copy] };
}

async function findAttachment(folder: string, name: string): Promise<string> {
  if (/[/\\]/.test(name)) throw badData(`The attachment ${JSON.stringify(name)} is a path, not a file's name.`);
  const file = path.join(folder, name);
  const info = await stat(file).catch(() => undefined);
  if (!info?.isFile()) throw badData(`The attachment ${file} is missing.`, 'Put it beside metadata.jsonl.');
  if (info.size < 200 && (await readFile(file, 'latin1')).startsWith(LFS_POINTER))
    throw badData(`The attachment ${file} is only a Git LFS pointer.`, 'Run "git lfs pull" in its folder.');
  return file;
}

/** The detail leaves the true answer out: it may go to a further attempt, and GAIA's answers may not be shared. */
function score(ending: Ending, truth: string): Score {
  const answer = finalAnswer(ending);
  if (answer === '') return { value: 0, detail: 'No answer was given.' };
  const value = Number(isCorrect(answer, truth));
  return { value, detail: `The answer ${JSON.stringify(answer)} is ${value ? 'right' : 'wrong'}.` };
}
