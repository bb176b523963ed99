import type { Subtask } from '../../../src-shared/plan';
import type { Request } from '../../../src-shared/requests';
import { describeAction, formatCost, WORDING } from '../../../src-shared/wording';

/** A request in plain text, for a host that has no card to show it on. */
export function describeRequest(request: Request): string {
  return linesOf(request).join('\n');
}

function linesOf(request: Request): string[] {
  switch (request.kind) {
    case 'plan':
      return ['Follow this plan?', ...listed('•', request.subtasks)];
    case 'replan':
      return [
        `Change the plan? (attempt ${request.attempt} of ${request.maxAttempts})`,
        `  ${request.reason}`,
        ...listed('-', request.removed),
        ...listed('+', request.added),
      ];
    case 'step': {
      const { action } = request.step;
      const { risk } = request;
      return [
        `${describeAction(action).line}${action.app && action.verb !== 'launch' ? `, in ${action.app}` : ''}?`,
        ...(action.text !== undefined && action.text.length > 70 ? [`  In full: ${JSON.stringify(action.text)}`] : []),
        ...(risk ? [`  ${WORDING.en.risks[risk.kind].why} (${JSON.stringify(risk.because)})`] : []),
      ];
    }
    case 'question':
      return [request.text, ...request.options.map((option, index) => `  ${index + 1}. ${option}`)];
    case 'loop':
      return [`This keeps changing nothing: ${describeAction(request.step.action).line}. Go on?`];
    case 'confirm':
      return [`OSCAR could not check this: ${request.result.expected}`, `  ${request.result.observed}`, 'Is it done?'];
    case 'limit': {
      const cap = request.limit === 'cost' ? formatCost(request.cap) : `${request.cap} ${request.limit}`;
      return [`The run has reached its limit of ${cap}. Go on?`];
    }
  }
}

function listed(sign: string, subtasks: readonly Subtask[]): string[] {
  return subtasks.map(({ goal, doneWhen, check, code }) =>
    [
      `  ${sign} ${goal}`,
      // A routine has no done-when in words, and what its repair changes is the code.
      doneWhen === goal ? code?.replace(/^/gm, '      ') : `      done when: ${doneWhen}`,
      check && `      check: ${check}`,
    ]
      .filter(Boolean)
      .join('\n'),
  );
}
