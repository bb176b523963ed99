import { describe, expect, test } from 'vitest';
import type { TreeNode } from '../../../src-main/ports/device';
import { label } from '../../../src-main/screen/labels';
import { place } from '../../../src-main/screen/placement';
import { Redactor } from '../../../src-main/screen/redactor';
import { node, windowAt } from './scene';

const IBAN = 'DE89370400440532013000';
const GROUPS = ['DE89', '3704', '0044', '0532', '0130', '00'];
const HIDDEN = '{{secret:it}}';
const keeping = (value: string) => new Redactor([['it', value]]);

describe('a secret in a text', () => {
  const separators = [' ', '\u00a0', '\u2009', '\u200b', '-', ' – ', '.', '/', '\t', '\r\n    ', '_'];
  const forms = [
    ...separators.map((between) => GROUPS.join(between)),
    ...separators.map((between) => JSON.stringify(GROUPS.join(between)).slice(1, -1)),
    ...separators.map((between) => encodeURIComponent(GROUPS.join(between))),
    GROUPS.join('+'),
    GROUPS.join('\\u202f'),
    GROUPS.join('\\\\n'),
    GROUPS.join(' ').toLowerCase(),
    Array.from(IBAN).join(' '),
    IBAN.replace(/./g, (one) => String.fromCharCode(one.charCodeAt(0) + 0xfee0)),
  ];

  test.each([IBAN, GROUPS.join(' '), GROUPS.join('-')])('saved as %s is hidden and held in every form', (saved) => {
    const redactor = keeping(saved);
    for (const form of [IBAN, ...forms]) {
      expect(redactor.text(`Größe 😀 ${form}, due`), form).toBe(`Größe 😀 ${HIDDEN}, due`);
      expect(redactor.heldIn({ text: `Pay ${form}` }), form).toEqual(['it']);
    }
    expect(redactor.heldIn([GROUPS])).toEqual(['it']);
  });

  test('is hidden where a message cuts it short', () => {
    expect(keeping(IBAN).text('To DE89 3704 00…')).toBe(`To ${HIDDEN}…`);
    expect(keeping(IBAN).text('…532 0130 00 today')).toBe(`…${HIDDEN} today`);
  });

  test('is hidden whole when a shorter one is part of it', () => {
    const redactor = new Redactor(Object.entries({ pin: '0044', it: IBAN }));
    expect(redactor.text(GROUPS.join(' '))).toBe(HIDDEN);
  });

  test('that is short, or has signs of its own, leaves ordinary text alone', () => {
    const ordinary = '12/03, 12.03, 1 203, 12.03.56, 1,203.56, 9120 356, 1 2 0 3 5 6, Admin, Summer 2024';
    for (const saved of ['1203', '120356', 'admin', 'Summer2024!']) {
      expect(keeping(saved).text(ordinary), saved).toBe(ordinary);
      expect(keeping(saved).heldIn(ordinary), saved).toEqual([]);
    }
    expect(keeping('120356').text('Code 120 356 or 12-03-56.')).toBe(`Code ${HIDDEN} or ${HIDDEN}.`);
  });

  test('leaves its own placeholder as it is', () => {
    const redactor = new Redactor([['account', 'Secret Account']]);
    expect(redactor.text(redactor.text('SECRET-ACCOUNT'))).toBe('{{secret:account}}');
    expect(redactor.heldIn('{{secret:account}}')).toEqual([]);
  });

  test('is found after a million characters that nearly spell it', () => {
    const nearly = 'n\\n %20-'.repeat(125_000);
    expect(keeping(`${'n'.repeat(30)}x`).text(`${nearly}! ${'N '.repeat(30)}X`)).toBe(`${nearly}! ${HIDDEN}`);
  });
});

describe('a secret on the screen', () => {
  function placed(redactor: Redactor, children: TreeNode[]) {
    const window = windowAt('main', [0, 0, 800, 600]);
    const root = node('window', 'main', [0, 0, 800, 600], { children });
    const controls = place(root, window, { stack: [window], screen: window.bounds }, redactor);
    label(controls);
    const shown = controls.slice(1).map(({ name, value }) => redactor.text(value ?? name));
    return { shown, painted: controls.slice(1).map(({ hasSecret }) => hasSecret) };
  }
  const text = (name: string) => node('text', name);
  const box = (value: string) => node('textbox', 'Part', undefined, { value });

  test('is found by its redacted name, as the screen spells it', () => {
    const redactor = keeping(IBAN);
    const names = [`From ${GROUPS.join('-')}`, `Pay to ${GROUPS.join(' ')}`];
    const { shown, painted } = placed(redactor, names.map(text));
    expect(painted).toEqual([true, true]);
    expect(shown.map((one) => redactor.restored(one))).toEqual(names);
    expect(redactor.restored(`to ${HIDDEN}`)).toBe(`to ${GROUPS.join(' ')}`);
  });

  test('in a control for each group is hidden there, and not in what only looks like a group', () => {
    const redactor = keeping(IBAN);
    const others = ['00', '10:00', '3704.50', '2026-0130'];
    const { shown, painted } = placed(redactor, ['IBAN: DE89', ...GROUPS.slice(1), 'Fee', ...others].map(text));
    expect(shown).toEqual([`IBAN: ${HIDDEN}`, ...Array(5).fill(HIDDEN), 'Fee', ...others]);
    expect(painted).toEqual([...Array(6).fill(true), ...Array(5).fill(false)]);
    expect(redactor.data({ text: 'read gave "0532"' })).toEqual({ text: `read gave "${HIDDEN}"` });
    expect(redactor.heldIn('0532')).toEqual(['it']);
  });

  test('in cells that repeat their texts is hidden in both', () => {
    const cells = GROUPS.map((group) => node('cell', group, undefined, { children: [text(group)] }));
    expect(placed(keeping(IBAN), cells).shown).toEqual(Array(12).fill(HIDDEN));
  });

  test.each([
    ['4111111111111234', ['4111', '1111', '1111', '1234']],
    ['4821', ['4', '8', '2', '1']],
  ])('%s in boxes with labels between them is hidden', (saved, parts) => {
    const { shown, painted } = placed(
      keeping(saved),
      parts.flatMap((part) => [text('Next'), box(part)]),
    );
    expect(shown).toEqual(parts.flatMap(() => ['Next', HIDDEN]));
    expect(painted).toEqual(parts.flatMap(() => [false, true]));
  });

  test('is not seen in a keypad, or in numbers that happen to follow each other', () => {
    const keypad = Array.from('123456789', (digit) => node('button', digit));
    expect(placed(keeping('12345678'), keypad).painted).not.toContain(true);
    expect(placed(keeping('1203'), [text('12'), text('03'), box('112'), box('03')]).painted).not.toContain(true);
  });
});
