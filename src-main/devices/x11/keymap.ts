import type { Answer } from 'x11';
import { type Modifier, MODIFIERS } from '../../../src-shared/keys';
import type { Connection } from './connection';
import { keyOf } from './keysyms';

export const CORE_KEYBOARD = 0x100;
export const CAPS_LOCK = 2;
const TYPES_SYMBOLS_AND_MODIFIERS = 0b111;

/**
 * Right Ctrl and Shift come first. Over VNC the person shares our virtual keyboard, where the server drops a press of a
 * key that is already down, and their stop chord must not lose a modifier to ours.
 */
const MODIFIER_KEYSYMS: Record<Modifier | 'level3', number[]> = {
  ctrl: [0xffe4, 0xffe3],
  shift: [0xffe2, 0xffe1],
  alt: [0xffe9, 0xffea, 0xffe7, 0xffe8],
  super: [0xffeb, 0xffec],
  level3: [0xfe03],
};
/** Keys past these are for media and the like. Applications do not all take characters from them. */
const LAST_TYPING_KEY = 97;
/** The US keyboard by the first keycode of each row, for a layout that has no Latin letters. */
const US_ROWS = { 24: 'qwertyuiop[]', 38: "asdfghjkl;'`", 52: 'zxcvbnm,./' };
export const US_KEYS = new Map(
  Object.entries(US_ROWS).flatMap(([first, row]) => Array.from(row, (key, index) => [key, Number(first) + index])),
);

interface Group {
  /** The modifiers that choose the level, and the level that each combination of them chooses. */
  type: { mask: number; levels: Map<number, number> };
  keysyms: number[];
}
interface Key {
  keycode: number;
  groups: Group[];
  /** The modifiers that it sets. */
  sets: number;
}

/** How to get one key or character: in which of the layouts, and with which keys held. */
export interface Stroke {
  keycode: number;
  holding: number[];
  group: number;
}

/** A keyboard's layouts and locks at one moment. Reading takes one round trip, so it is never kept. */
export class Keymap {
  static async read(x: Connection, device: number): Promise<Keymap> {
    const [body, locks] = await Promise.all([
      x.demand('xkb.GetMap', device, TYPES_SYMBOLS_AND_MODIFIERS),
      x.demand('xkb.GetState', CORE_KEYBOARD),
    ]);
    return new Keymap(parseMap(body), locks);
  }

  private constructor(
    private readonly keys: Key[],
    readonly locks: Answer<'xkb.GetState'>,
  ) {}

  modifierKey(modifier: Modifier): number | undefined {
    return this.#modifier(modifier)?.keycode;
  }

  /** Prefers the layout in use and the fewest modifiers. It assumes that Caps Lock is off. */
  stroke(name: string): Stroke | undefined {
    const [shift, level3] = [this.#modifier('shift'), this.#modifier('level3')];
    const combinations = [[], [shift], [level3], [shift, level3]].filter((held) =>
      held.every((key) => key !== undefined),
    );
    const isCharacter = Array.from(name).length === 1;
    const keys = isCharacter ? this.keys.filter(({ keycode }) => keycode <= LAST_TYPING_KEY) : this.keys;
    for (const group of this.#groups()) {
      for (const held of combinations) {
        const state = held.reduce((mask, key) => mask | key.sets, this.locks.lockedMods & ~CAPS_LOCK);
        const found = keys.find((key) => keyOf(keysymAt(key, group, state)) === name);
        if (found) return { keycode: found.keycode, holding: held.map(({ keycode }) => keycode), group };
      }
    }
    return undefined;
  }

  /** A key that means nothing, and can be given a meaning for a moment. Some programs ignore the very first. */
  spareKey(): number | undefined {
    return this.keys.slice(1).find(({ groups }) => groups.length === 0)?.keycode;
  }

  modifierOf(keycode: number): Modifier | undefined {
    const keysym = this.keys.find((key) => key.keycode === keycode)?.groups[0]?.keysyms[0] ?? 0;
    return MODIFIERS.find((modifier) => MODIFIER_KEYSYMS[modifier].includes(keysym));
  }

  /** What a hotkey calls this key: a Latin name where there is one, so that it works under every layout. */
  nameOf(keycode: number): string | undefined {
    const key = this.keys.find((one) => one.keycode === keycode);
    if (!key) return undefined;
    const names = this.#groups().map((group) => keyOf(keysymAt(key, group, 0)));
    const isForeign = (name: string | undefined): boolean => /^(?!\p{Script=Latin})\p{L}$/u.test(name ?? '');
    if (!isForeign(names[0])) return names[0];
    const [usKey] = [...US_KEYS].find(([, code]) => code === keycode) ?? [];
    return [...names, usKey].find((name) => name !== undefined && !isForeign(name)) ?? names[0];
  }

  #groups(): number[] {
    const count = Math.max(...this.keys.map(({ groups }) => groups.length));
    return [...new Set([this.locks.lockedGroup, ...Array(count).keys()])];
  }

  #modifier(name: keyof typeof MODIFIER_KEYSYMS): Key | undefined {
    const keys = this.keys.filter(({ sets }) => sets !== 0);
    return MODIFIER_KEYSYMS[name].flatMap((keysym) => keys.filter((key) => keysymAt(key, 0, 0) === keysym))[0];
  }
}

function keysymAt({ groups }: Key, index: number, state: number): number {
  const group = groups[index % groups.length];
  return group?.keysyms[group.type.levels.get(state & group.type.mask) ?? 0] ?? 0;
}

/** `body` is the reply without its first eight bytes, laid out as in XKBproto.h. */
function parseMap(body: Buffer): Key[] {
  let offset = 32;
  const take = (length: number): Buffer => body.subarray(offset, (offset += length));
  const list = <T>(length: number, read: (index: number) => T): T[] =>
    Array.from({ length }, (_, index) => read(index));

  const types = list(body.readUInt8(7), () => {
    const head = take(8);
    const entries = list(head.readUInt8(5), () => take(8));
    if (head.readUInt8(6)) take(4 * entries.length);
    const active = entries.filter((entry) => entry.readUInt8(0));
    return {
      mask: head.readUInt8(0),
      levels: new Map(active.map((entry) => [entry.readUInt8(1), entry.readUInt8(2)])),
    };
  });
  const keys = list(body.readUInt8(12), (index) => {
    const head = take(8);
    const width = head.readUInt8(5);
    const keysyms = list(head.readUInt16LE(6), () => take(4).readUInt32LE());
    const groups = list(head.readUInt8(4) & 0x0f, (group) => ({
      type: types[head.readUInt8(group)] ?? { mask: 0, levels: new Map<number, number>() },
      keysyms: keysyms.slice(group * width, (group + 1) * width),
    }));
    return { keycode: body.readUInt8(9) + index, groups };
  });
  const sets = new Map(list(body.readUInt8(25), () => [take(1).readUInt8(), take(1).readUInt8()] as const));
  return keys.map((key) => ({ ...key, sets: sets.get(key.keycode) ?? 0 }));
}
