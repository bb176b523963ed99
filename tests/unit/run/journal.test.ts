import { expect, test } from 'vitest';
import type { Action } from '../../../src-shared/action';
import { brokenOff, type Unit } from '../../../src-main/ports/journal';
import { Journal } from '../../../src-main/run/journal';

const stepOf = (id: number, verb: Action['verb']) => ({ id, subtaskId: 1, action: { verb } });

function started(journal: Journal, kind: Unit['kind']) {
  const unit: Unit = { kind, label: kind, status: 'pending' };
  journal.mark(unit, 'started');
  return unit;
}

test.each([
  ['click', 'unknown'],
  ['scroll', 'failed'],
] as const)('after a %s, the row, subtask and item that break off are %s', async (verb, status) => {
  const journal = new Journal();
  const earlier = started(journal, 'item');
  journal.mark(earlier, 'failed');
  const units = (['row', 'subtask', 'item'] as const).map((kind) => started(journal, kind));
  await journal.beforeInput(stepOf(1, verb), verb);
  expect(units.map(brokenOff)).toEqual(['failed', 'failed', 'failed']);
  journal.inputStarted(stepOf(1, verb), units[1]!);
  expect([...units, earlier].map(brokenOff)).toEqual([status, status, status, 'failed']);
});

test('an input is stored before it may be sent, and is not under way if that fails', async () => {
  const journal = new Journal();
  const stored: unknown[] = [];
  journal.writeAhead = async ({ id }) =>
    id === 1 ? void stored.push(journal.sending?.label) : Promise.reject(new Error('full'));
  await journal.beforeInput(stepOf(1, 'click'), 'click Save');
  journal.inputEnded(stepOf(1, 'click'), 'click Save', true);
  await expect(journal.beforeInput(stepOf(2, 'click'), 'click Next')).rejects.toThrow('full');
  expect([stored, journal.sending]).toEqual([['click Save'], undefined]);
  expect(journal.inputs).toMatchObject([{ label: 'click Save', status: 'entered' }]);
});
