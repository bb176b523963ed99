import type { CheckResult } from '../../src-shared/plan';
import { shorten } from '../grounding/control';
import { fullText } from '../grounding/listing';
import type { Model } from '../ports/model';
import { assignment, evidence, section } from './briefing';
import { lacks, observe, type RunContext, type Situation } from './context';
import { Dialogue, isTooLarge, text } from './dialogue';
import { verifierPrompt } from './prompts';
import { verifierToolbox } from './tools';

const MAX_TURNS = 8;
const MAX_FAULTS = 3;
const MAX_OUTPUT = 12_000;

export interface Judgement {
  result: CheckResult;
  answer?: string;
}

/** Asks a model with a fresh context whether the whole instruction is done, or only `part` of it. */
export async function judge(context: RunContext, model: Model, part?: string): Promise<Judgement> {
  const first = context.history.inputCount > 0 ? context.situation.first : undefined;
  try {
    return await ask(context, model, part, first);
  } catch (error) {
    if (!first || !isTooLarge(error)) throw error;
    return ask(context, model, part, 'left-out');
  }
}

async function ask(
  context: RunContext,
  model: Model,
  part: string | undefined,
  first: Situation['first'] | 'left-out' | undefined,
): Promise<Judgement> {
  const { scripts, supervision, order, sight } = context;
  const expected = part ?? order.instruction;
  const last = await observe(context);
  const dialogue = new Dialogue(
    context,
    model,
    'verify',
    verifierPrompt(sight.device.platform, order.without, model.textOnly),
    verifierToolbox,
  );
  const question = part && `The work is still going on. Judge only whether this holds now: ${part}`;
  dialogue.tell(text(...assignment(context), section('Your question', [question]), ...evidence(context)));
  if (first === 'left-out') dialogue.tell(text('The screen before the work is left out, as it does not fit.'));
  else if (first) {
    const list = lacks(context, 'labels') ? '' : `\n${fullText(first.listing)}`;
    dialogue.tell(text(`The screen before the work:${list}`), { type: 'image', jpeg: first.plain });
  }
  dialogue.show(last);

  let words: string | undefined;
  for (let faults = 0; faults < MAX_FAULTS && dialogue.size.turns < MAX_TURNS;) {
    const heard = await dialogue.hear();
    if (!heard) continue;
    if (!('call' in heard)) {
      faults++;
      if ('fault' in heard) continue;
      words = heard.words;
      dialogue.tell(text('Give your judgement by calling verdict.'));
    } else if (heard.call.name === 'verdict') {
      const { status, observed, answer } = heard.call.input;
      return { result: { status, expected, observed, method: 'model' }, answer };
    } else {
      const { value, error, logs } = await scripts.inspect(heard.call.input.code, true, supervision.signal);
      const ending = error?.message ?? (typeof value === 'string' ? value : JSON.stringify(value));
      dialogue.tell(text(shorten([...logs, ending].filter(Boolean).join('\n'), MAX_OUTPUT) || '(no output)'));
    }
  }
  return {
    result: { status: 'unknown', expected, observed: 'The verifier gave no verdict.', method: 'model' },
    answer: words,
  };
}
