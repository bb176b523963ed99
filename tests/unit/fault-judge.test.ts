import { expect, test } from 'vitest';
import type { RunEvent } from '../../src-shared/events';
import { WORDING } from '../../src-shared/wording';
import { type Aftermath, breaches, type Opened } from '../support/faults/judge';
import { canStrike, MACHINE_FAULTS, MODEL_FAULTS, ROUND, STATES, trialOf } from '../support/faults/schedule';
import type { Received } from '../support/faults/stockroom';

const event = (body: object) => ({ runId: 'run', at: 0, ...body }) as RunEvent;
const got = (kind: Received['kind'], text: string): Received => ({ kind, text, pid: 1 });
const ending = (more = {}) =>
  event({ type: 'run.ended', outcome: 'stopped', done: ['Enter the item'], remaining: ['Shelve it'], ...more });
const steps = ['type', 'click', 'drag'].map((verb) => event({ type: 'step.started', step: { action: { verb } } }));

const received = [got('text', 'Bolt'), got('entry', 'Bolt')];
const record: Opened = { listed: { outcome: 'stopped' }, report: `${WORDING.en.outcomes.stopped}</h2>`, events: steps };
const SOUND: Aftermath = {
  events: [ending()],
  exit: 130,
  received,
  held: { keys: 0, buttons: 0 },
  processes: [],
  record,
};

test.each<[string, Partial<Aftermath>]>([
  ['0 terminal events', { events: [] }],
  ['2 terminal events', { events: [ending(), ending()] }],
  ['Events follow', { events: [ending(), ...steps] }],
  ['is called done', { received: [] }],
  ['is called untouched', { received: [...received, got('drop', 'Shelf')] }],
  ['OSCAR itself broke', { events: [ending({ problem: { code: 'bug', message: 'OSCAR itself broke' } })] }],
  ['was resumed', { events: [event({ type: 'run.started', resumes: 'earlier' }), ending()] }],
  ['with status 0', { exit: 0 }],
  ['the overlay says', { overlay: 'Working' }],
  ['stray drop', { received: [...received, got('drop', 'Floor')] }],
  ['"BoltBolt"', { received: [...received, got('text', 'Bolt')] }],
  ['Still down', { held: { keys: 0, buttons: 1 } }],
  ['does not list', { record: { ...record, listed: undefined } }],
  ['is listed as undefined', { record: { ...record, listed: {} } }],
  ['going on', { record: { ...record, listed: { outcome: 'stopped', goingOn: true } } }],
  ['report does not say', { record: { ...record, report: '' } }],
  ['type that is not in the record', { record: { ...record, events: steps.slice(1) } }],
])('the judge of the soak says: %s', (words, change) => {
  expect(breaches('Bolt', SOUND)).toEqual([]);
  expect(breaches('Bolt', { ...SOUND, ...change })).toContainEqual(expect.stringContaining(words));
});

test('any round of seeds aims every fault at every state in which it can strike', () => {
  const trials = Array.from({ length: ROUND }, (_, at) => trialOf(12_345 + at));
  const pairs = [...MODEL_FAULTS, ...MACHINE_FAULTS].flatMap((fault) =>
    STATES.filter((state) => canStrike(fault, state)).map((state) => `${fault} ${state}`),
  );
  expect(new Set(trials.map(({ fault, state }) => `${fault} ${state}`))).toEqual(new Set(pairs));
});
