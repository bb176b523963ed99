import { isReading } from '../action';
import { causeOf, type EventOf } from '../events';
import type { Request } from '../requests';
import type { RunView } from '../view';
import { describeAction, type Language, WORDING } from './index';
import { describeNeeds } from './permit';

/** Ends the summary of a run that had nobody to ask. A host without a terminal puts its own advice in its place. */
export const ASK_ELSEWHERE = 'Run it where you can answer, or pass --yes.';

export const describeUnasked = (what: string): string => `There was nobody to approve ${what}. ${ASK_ELSEWHERE}`;

/** A result that the person would not confirm is not among them, as what was seen is the reason there. */
export type Refusable = Exclude<Request, { kind: 'confirm' }>;

/** Why a run ended when this request was refused. */
export function describeRefusal(request: Refusable, language: Language = 'en'): string {
  const { endings, permit } = WORDING[language];
  if (request.kind === 'limit') return endings.limit[request.limit](request.cap);
  if (request.kind === 'step' && request.widens?.length) {
    const { action } = request.step;
    // A reading would only name the place again.
    const step = isReading(action) ? undefined : describeAction(action, language).line;
    return permit.refused(describeNeeds(request.widens, language), step);
  }
  if ('step' in request) return endings[request.kind](describeAction(request.step.action, language).line);
  return endings[request.kind];
}

/** Why a run that is partly done gave up. */
export function describeCause({ cause }: EventOf<'run.ended'>, language: Language = 'en'): string | undefined {
  const { outcomes, restUnverified } = WORDING[language];
  return cause && (cause.outcome === 'unverified' ? restUnverified : outcomes[cause.outcome]);
}

export function titleOf(ending: EventOf<'run.ended'>, language: Language = 'en'): string {
  return [WORDING[language].outcomes[ending.outcome], describeCause(ending, language)].filter(Boolean).join(' · ');
}

/** The record's summary is in English, so an ending that the person chose is worded afresh. */
export function summaryOf({ ending, exchanges }: RunView, language: Language): string | undefined {
  if (ending?.outcome === 'stopped') return WORDING[language].endings.stopped;
  const request = exchanges.at(-1)?.request;
  const wasRefused = ['declined', 'looping', 'steps-spent', 'budget-spent'].includes(ending ? causeOf(ending) : '');
  return wasRefused && request && request.kind !== 'confirm' ? describeRefusal(request, language) : ending?.summary;
}
