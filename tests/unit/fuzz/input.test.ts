import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseDump } from '../../../src-main/devices/trees/android/dump';
import { mapViews } from '../../../src-main/devices/trees/android/nodes';
import { formatChord, MODIFIERS, NAMED_KEYS, parseChord } from '../../../src-shared/keys';
import { fuzzing, garbled, orRefusal, soup } from '../../support/fuzz';

test('a chord is refused, or has one key and is read back from its own spelling', () => {
  const words = [...MODIFIERS, 'ctrl+', 'Shift+', '+', ' ', 'Page_Down', 'plus', 'f12', 'A', 'a'];
  const text = fc.oneof(soup(words, 4), fc.string({ unit: 'binary', maxLength: 2 }));
  const holds = (written: string) => {
    const chord = orRefusal(() => parseChord(written));
    if (!chord) return;
    const { key } = chord;
    if (key !== undefined && !NAMED_KEYS.includes(key)) expect(key).toMatch(/^[^\p{Cc}\p{Cs}]$/u);
    expect(parseChord(formatChord(chord))).toEqual(chord);
  };
  fc.assert(fc.property(text, holds), fuzzing(5000));
});

const DUMP = `<?xml version='1.0' ?><hierarchy rotation="0">
<node index="0" class="android.widget.ListView" scrollable="true" bounds="[0,0][1080,2400]">
<node text="Name:" class="android.widget.TextView" bounds="[0,0][200,90]" />
<node text="R&amp;D &#55357;&#56832;" resource-id="a:id/name" class="android.widget.EditText" bounds="[200,0][900,90]" />
<node content-desc='Say "hi"' class="android.widget.Spinner" clickable="true" bounds="[0,90][900,200]">
<node text="&lt;none&gt;" class="android.widget.TextView" bounds="[0,90][900,200]" /></node></node></hierarchy>`;

test('a garbled dump gives nothing, or a tree whose every node has a name and a place', () => {
  const words = ['<node>', '</node>', '<node />', '</hierarchy>', '&#x110000;', '&AMP;', '9'.repeat(400), 'text=""'];
  const holds = (dump: string) => {
    const view = parseDump(dump);
    if (!view) return;
    const { byKey } = mapViews(view, { token: 'a', dp: 2, inPopup: false, firstTexts: new Map() });
    for (const { node } of byKey.values()) {
      expect(node.name).toBeTypeOf('string');
      expect(Object.values(node.bounds ?? {}).filter(Number.isFinite)).toHaveLength(4);
    }
  };
  expect(parseDump(DUMP)?.children).toHaveLength(3);
  fc.assert(fc.property(garbled(DUMP, words), holds), fuzzing(3000));
});

test('a dump that is nested without end gives nothing', () => {
  expect(parseDump(`<hierarchy>${'<node>'.repeat(50_000)}${'</node>'.repeat(50_000)}</hierarchy>`)).toBeUndefined();
});
