import koffi from 'koffi';
import { keyOf } from '../x11/keysyms';

/** X11 numbers the keys 8 higher than the kernel and the portal. */
export const KEYCODE_OFFSET = 8;
const LAST_KEY = 255;
/** The keypad depends on Num Lock, and applications do not all take characters from the keys beyond the main block. */
const isTypingKey = (code: number): boolean => code <= 61 || code === 65 || code === 94 || code === 97;

export interface Stroke {
  /** X11's number of the key. */
  code: number;
  /** 1 is with Shift, 2 with AltGr, and 3 with both. */
  level: number;
}

/** Which key gives which character or named key. The portal drops what the layout lacks without a word. */
export type Layout = ReadonlyMap<string, Stroke>;

const layouts = new Map<string, Layout>();
let compile: ((name: string, variant: string) => Layout) | undefined;

/** `id` is GNOME's, such as `de+nodeadkeys`. A layout that cannot be compiled has no keys, so text is pasted. */
export function layoutOf(id: string): Layout {
  const [name = '', variant = ''] = id.split('+');
  const layout = layouts.get(id) ?? (compile ??= loadCompiler())(name, variant);
  layouts.set(id, layout);
  return layout;
}

/** The library that the shell itself makes its keymap with. */
function loadCompiler(): (name: string, variant: string) => Layout {
  const xkb = koffi.load('libxkbcommon.so.0');
  const names = koffi.struct({ rules: 'str', model: 'str', layout: 'str', variant: 'str', options: 'str' });
  const NO_ENVIRONMENT_NAMES = 2;
  const context: unknown = xkb.func('void *xkb_context_new(int)')(NO_ENVIRONMENT_NAMES);
  const create = xkb.func('xkb_keymap_new_from_names', 'void *', ['void *', koffi.pointer(names), 'int']);
  const free = xkb.func('void xkb_keymap_unref(void *)');
  const symbols = xkb.func('int xkb_keymap_key_get_syms_by_level(void *, uint32_t, uint32_t, uint32_t, _Out_ void **)');
  return (layout, variant) => {
    const keys = new Map<string, Stroke>();
    const keymap: unknown = create(context, { rules: 'evdev', model: 'pc105', layout, variant, options: '' }, 0);
    if (!keymap) return keys;
    for (const level of [0, 1, 2, 3]) {
      for (let code = KEYCODE_OFFSET + 1; code <= LAST_KEY; code++) {
        const found = [null];
        if (symbols(keymap, code, 0, level, found) !== 1) continue;
        const key = keyOf(koffi.decode(found[0], 'uint32_t') as number);
        if (key !== undefined && !keys.has(key) && (key.length > 1 || isTypingKey(code)))
          keys.set(key, { code, level });
      }
    }
    free(keymap);
    return keys;
  };
}
