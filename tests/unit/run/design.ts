import type { State } from '../../../src-shared/events';
import type { Trigger } from '../../../src-main/run/machine';

const LIVE: State[] = ['Init', 'Observe', 'Plan', 'Execute', 'Verify'];

/** The design's table, row by row, written apart from the product's. */
export const DESIGN: [from: State[], when: Trigger[], to: State][] = [
  [['Init'], ['instructed'], 'Observe'],
  [['Observe'], ['grounded'], 'Plan'],
  [['Plan'], ['code-ready'], 'Execute'],
  [['Plan'], ['held-finished'], 'Verify'],
  // Small talk gets an answer and no input.
  [['Plan'], ['answered'], 'Success'],
  [['Execute'], ['goes-on', 'broke-after-input'], 'Observe'],
  [['Execute'], ['broke-before-input'], 'Plan'],
  [['Execute'], ['subtask-ended'], 'Verify'],
  [['Verify'], ['next-code-ready'], 'Execute'],
  [['Verify'], ['more-to-plan', 'attempt-failed'], 'Observe'],
  [['Verify'], ['more-to-verify'], 'Verify'],
  [['Verify'], ['verified'], 'Success'],
  [['Verify'], ['needs-repair'], 'Observe'],
  [LIVE, ['redirected'], 'Observe'],
  [LIVE, ['gave-up'], 'Fail'],
  [LIVE, ['lost'], 'Error'],
  [['Success', 'Fail', 'Error'], ['ended'], 'Reset'],
  [['Reset'], ['cleaned-up'], 'Init'],
];
