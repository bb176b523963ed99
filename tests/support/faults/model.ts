import { setTimeout as delay } from 'node:timers/promises';
import type { State } from '../../../src-shared/events';
import * as replies from '../model-server';
import { type ModelRequest, type Part, type ScriptedReply, startModelServer } from '../model-server';
import { patch, plan, verdict } from '../oscar';
import { isModelFault, type Trial } from './schedule';
import { jobFor } from './stockroom';

const OPEN = "if (!windows().some(({ title }) => title === 'Stockroom')) launch('Stockroom');";
const AT_ONCE = { 'retry-after': '0' };

/**
 * A sensible model that knows only what OSCAR tells it. Its first code for a subtask is blind, so that running it twice
 * shows. Asked again, it looks at the screen before it acts.
 */
function sensibleModel(word: string) {
  const job = jobFor(word).map(({ goal, kind, text, code, rest = code }) => {
    const label = `${kind}: ${text}`;
    const check = `exists({ name: '${label}' })`;
    return { goal, label, check, blind: OPEN + code, careful: `${OPEN} if (!${check}) { ${rest} }` };
  });
  const given = new Set<string>();

  /** `isDelivered` is false for a reply that will be spoilt. */
  return ({ allText, toolNames }: ModelRequest, isDelivered: boolean): Part => {
    const after = (heading: string) => (allText.includes(heading) ? allText.split(heading).at(-1)! : '');
    const codeOf = ({ goal, blind, careful }: (typeof job)[number]) => {
      const code = given.has(goal) ? careful : blind;
      if (isDelivered) given.add(goal);
      return code;
    };
    if (toolNames.includes('verdict')) {
      const missing = job.filter(({ label }) => !after('The screen now:').includes(label));
      return missing.length > 0
        ? verdict('failed', `${missing[0]!.label} is missing.`)
        : verdict('passed', 'All is in.');
    }
    const [, id, goal] = /^(\d+)\. \[current.*?\] (.*)$/m.exec(after('# Plan\n')) ?? [];
    if (!id && after('# Plan\n')) return replies.call('finish');
    // The last subtask gets its code later, so that the run also observes and plans after input.
    if (!id) {
      return plan(
        ...job.map((part, at) => ({
          goal: part.goal,
          done_when: part.label,
          check: part.check,
          code: at < 2 ? codeOf(part) : undefined,
        })),
      );
    }
    const part = job.find((one) => one.goal === goal);
    if (part) return replies.call('act', { subtasks: [{ id: Number(id), code: codeOf(part) }] });
    const [code, check] = [job.map(({ careful }) => careful).join('\n'), job.map((one) => one.check).join(' && ')];
    return patch('The window has gone.', { goal: 'Look again', done_when: 'All is in', code, check });
  };
}

/** Whatever can carry a reply carries the whole of the right one, which must still not be acted on. */
function spoilt({ fault, course, seed }: Trial, right: Part): ScriptedReply {
  if (fault === '429' || fault === '529') return replies.httpError(Number(fault), undefined, AT_ONCE);
  if (fault === 'refusal') return replies.refusal(right);
  if (fault === 'cut stream') {
    const cuts = { passes: replies.cutStream, lasts: replies.cutStream, stopped: replies.unfinished };
    return cuts[course](right);
  }
  const stall = replies.stall(right);
  if (course === 'passes') void delay(500 + (seed % 1000)).then(() => stall.release());
  return stall;
}

interface Watcher {
  /** A model fault is on its way to OSCAR. */
  onFault?(): void;
  /** Holds the verdict back until it resolves. */
  beforeVerdict?(): Promise<void>;
}

/** The scripted server of a trial. It spoils replies if the fault is the model's. */
export async function startModel(trial: Trial, watcher: Watcher) {
  const { fault, state, course, seed } = trial;
  const answer = sensibleModel(trial.word);
  // The second call of Plan comes after input.
  let toPass = state === 'Plan' ? Math.floor(seed / 7) % 2 : 0;
  // One whole silence takes two minutes.
  let toSpoil = !isModelFault(fault) ? 0 : course === 'lasts' && fault !== 'stalled stream' ? Infinity : 1;
  let behaves = false;
  const server = await startModelServer(async (request) => {
    if (behaves) return answer(request, true);
    const asker: State = request.toolNames.includes('verdict') ? 'Verify' : 'Plan';
    if (asker === state && toPass-- <= 0 && toSpoil-- > 0) {
      watcher.onFault?.();
      return spoilt(trial, answer(request, fault === 'stalled stream' && course === 'passes'));
    }
    if (asker === 'Verify') await watcher.beforeVerdict?.();
    // These two states lie off the way of a run that goes well.
    if (asker === 'Verify' && state === 'Error') return replies.httpError(529, undefined, AT_ONCE);
    const isLate = asker === 'Plan' && request.allText.includes('[done]');
    if (isLate && state === 'Fail') return replies.call('infeasible', { reason: 'The shelf is full.' });
    return answer(request, true);
  });
  return { ...server, behave: () => void (behaves = true) };
}
