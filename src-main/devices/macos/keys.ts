import type { Modifier } from '../../../src-shared/keys';
import { bind } from '../native/binding';
import type { Stroke } from '../native/system';
import { cf, constant, framework, owning, pump } from './foundation';

const CARBON = framework('Carbon');
const carbon = bind(CARBON, [
  'Ref TISCopyCurrentASCIICapableKeyboardLayoutInputSource()',
  'Ref TISCopyCurrentKeyboardInputSource()',
  'Ref TISGetInputSourceProperty(Ref source, Ref key)',
  'uint8_t LMGetKbdType()',
  'uint8_t IsSecureEventInputEnabled()',
  'int32_t UCKeyTranslate(Ref layout, uint16_t key, uint16_t action, uint32_t modifiers, uint32_t keyboard, uint32_t options, void *dead, ulong most, void *length, void *characters)',
]);

export const MODIFIER_KEYS: Record<Modifier, { code: number; flag: number }> = {
  shift: { code: 0x38, flag: 1 << 17 },
  ctrl: { code: 0x3b, flag: 1 << 18 },
  alt: { code: 0x3a, flag: 1 << 19 },
  super: { code: 0x37, flag: 1 << 20 },
};
const [NUMERIC_PAD, FUNCTION] = [1 << 21, 1 << 23];
const F_KEYS = [122, 120, 99, 118, 96, 97, 98, 100, 101, 109, 103, 111, 105, 107, 113, 106, 64, 79, 80, 90];
const ARROWS = { left: 0x7b, right: 0x7c, down: 0x7d, up: 0x7e };
const MOVERS = { home: 0x73, pageup: 0x74, delete: 0x75, end: 0x77, pagedown: 0x79 };
const NAMED = new Map<string, number>([
  ...Object.entries({ enter: 0x24, tab: 0x30, space: 0x31, backspace: 0x33, escape: 0x35, ...ARROWS, ...MOVERS }),
  ...F_KEYS.map((code, at) => [`f${at + 1}`, code] as const),
]);
/** The keys of the main block, whose meaning depends on the layout. */
const CHARACTER_KEYS = Array.from({ length: 0x33 }, (_, code) => code).filter(
  (code) => ![...NAMED.values()].includes(code),
);
/** As UCKeyTranslate takes them. */
const LAYERS: [bits: number, holding: Modifier[]][] = [
  [0, []],
  [2, ['shift']],
  [8, ['alt']],
  [10, ['alt', 'shift']],
];
const COMMAND_LAYER = 1;
const [ACTION_DOWN, NO_DEAD_KEYS] = [0, 1];

/** What a real keyboard sets along with the key. The system's shortcuts match only with them. */
export function flagsOfKey(code: number): number {
  if (Object.values(ARROWS).includes(code)) return NUMERIC_PAD | FUNCTION;
  return F_KEYS.includes(code) || Object.values(MOVERS).includes(code) ? FUNCTION : 0;
}

/** The layout is the Latin one, which shortcuts go by while a Russian or Chinese one is chosen too. */
function inLayout<T>(use: (characterOf: (code: number, layer: number) => string) => T): T | undefined {
  return owning(carbon.TISCopyCurrentASCIICapableKeyboardLayoutInputSource(), (source) => {
    const data = carbon.TISGetInputSourceProperty(source, constant('kTISPropertyUnicodeKeyLayoutData', CARBON));
    if (!data) return undefined;
    const [layout, keyboard] = [cf.CFDataGetBytePtr(data), carbon.LMGetKbdType()];
    return use((code, layer) => {
      const [dead, length, text] = [Buffer.alloc(4), Buffer.alloc(8), Buffer.alloc(8)];
      carbon.UCKeyTranslate(layout, code, ACTION_DOWN, layer, keyboard, NO_DEAD_KEYS, dead, 4, length, text);
      return text.toString('utf16le', 0, 2 * length.readUInt32LE());
    });
  });
}

/** A code is a place on the keyboard: where an American has A, a Frenchman has Q, and Command with it quits. */
export function strokeOf(key: string, isShortcut: boolean): Stroke | undefined {
  const code = Object.hasOwn(MODIFIER_KEYS, key) ? MODIFIER_KEYS[key as Modifier].code : NAMED.get(key);
  if (code !== undefined) return { code, holding: [] };
  pump(0);
  // Some layouts, such as "Dvorak - QWERTY ⌘", move their keys while Command is down.
  const layers: typeof LAYERS = isShortcut ? [[COMMAND_LAYER, []], ...LAYERS] : LAYERS;
  return inLayout((characterOf) => {
    for (const [layer, holding] of layers) {
      const found = CHARACTER_KEYS.find((one) => characterOf(one, layer) === key);
      if (found !== undefined) return { code: found, holding };
    }
    return undefined;
  });
}

export function keyOf(code: number, isShortcut: boolean): string | undefined {
  const named = [...NAMED].find(([, one]) => one === code)?.[0];
  const character = named ?? inLayout((characterOf) => characterOf(code, isShortcut ? COMMAND_LAYER : 0));
  return named ?? (character && /^\P{C}$/u.test(character) ? character.toLowerCase() : undefined);
}

/** Only a plain layout has layout data. An input method would go by a key's code, and not by the text that it carries. */
export function isComposing(): boolean {
  pump(0);
  const lacksLayout = (source: bigint): boolean =>
    !carbon.TISGetInputSourceProperty(source, constant('kTISPropertyUnicodeKeyLayoutData', CARBON));
  return owning(carbon.TISCopyCurrentKeyboardInputSource(), lacksLayout) ?? false;
}

export function isSecureInputOn(): boolean {
  return carbon.IsSecureEventInputEnabled() !== 0;
}
