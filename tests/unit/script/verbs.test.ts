import { readdirSync } from 'node:fs';
import { afterEach, describe, expect, test } from 'vitest';
import { declarations, doesWork, VERB_NAMES, VERBS } from '../../../src-main/script/api';
import { pointAt } from '../../../src-main/script/input/pointer';
import { prepare } from '../../../src-main/script/sandbox/preflight';
import type { Verb } from '../../../src-main/script/verb';
import { describeAction } from '../../../src-shared/wording';
import { button, FakeDesktop } from '../../support/fake-device';
import { runOn } from '../../support/fake-run';

test('each file in verbs/ holds the verb that it is named for', () => {
  const fileOf = (name: string): string => `${name.replace(/\.|(?=[A-Z])/g, '-').toLowerCase()}.ts`;
  expect(VERB_NAMES.map(fileOf).sort()).toEqual(readdirSync('src-main/script/verbs').sort());
});

test('what does work is told by its effects', () => {
  const work = ['click', 'hover', 'scroll', 'type', 'launch', 'focus', 'each'];
  const rest = ['find', 'files.read', 'log', 'remember', 'wait', 'secret', 'toString'];
  expect([...work, ...rest].filter(doesWork)).toEqual(work);
});

describe('a new verb', () => {
  const registry = VERBS as Map<string, Verb>;
  const add = (effects: Verb['effects']): void => {
    const run: Verb['run'] = (context, [name]) =>
      pointAt(context, { name: String(name) }, { verb: 'click' }, (point) => ({
        kind: 'click',
        point,
        button: 'left',
        count: 1,
        holding: [],
      }));
    registry.set('pen.tap', { name: 'pen.tap', signature: '(name: string): void', doc: 'Taps.', effects, run });
    VERB_NAMES.push('pen.tap');
  };
  afterEach(() => {
    if (registry.delete('pen.tap')) VERB_NAMES.pop();
  });
  const desktop = (): FakeDesktop => new FakeDesktop({ title: 'App', widgets: [button('Delete')] });

  test('is declared, and passes the gate as an input that a person can be shown', async () => {
    add([{ kind: 'changes', on: 'window' }]);
    expect(declarations()).toContain('declare const pen: {\n  /** Taps. */\n  tap(name: string): void;\n};');
    const { received, requests, all } = await runOn(desktop(), { script: "pen.tap('Delete')", answers: [] });
    expect(requests).toMatchObject([{ kind: 'step', risk: { kind: 'delete' } }]);
    expect(received).toEqual(['click Delete']);
    expect(describeAction(all('step.started')[0]!.step.action, 'zh-CN').button).toBe('点击');
  });

  test('has no place in a check if it changes something', () => {
    add([{ kind: 'changes', on: 'window' }]);
    expect(declarations({ lookOnly: true })).not.toContain('const pen');
    expect(() => prepare("pen.tap('Delete')", { readOnly: true })).toThrow('pen.tap() is not allowed here.');
  });

  test('sends nothing that its effects do not own up to', async () => {
    add([{ kind: 'reads', on: 'window' }]);
    const screen = desktop();
    await expect(runOn(screen, { script: "pen.tap('Delete')" })).rejects.toThrow('does more than its effects say');
    expect(screen.received).toEqual([]);
  });
});
