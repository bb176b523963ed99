import type { Element } from '@crowecawcaw/xa11y';
import type { Library } from '../../src-main/devices/trees/native/ax/xa11y';

export type Box = [x: number, y: number, width: number, height: number];
/** A control of a stand-in application. Tests change it, and each read takes a snapshot, as the library does. */
export interface Control extends Partial<Omit<Element, 'children' | 'bounds'>> {
  role: string;
  box?: Box;
  inside?: Control[] | (() => Control[] | Promise<Control[]>);
}

const unsupported = () => Promise.reject(new Error('ActionNotSupportedError'));

/** With the defaults of xa11y's typings and of its providers. */
export function elementOf({ box, inside = [], ...given }: Control): Element {
  const [x = 0, y = 0, width = 0, height = 0] = box ?? [];
  const element: Partial<Element> = {
    name: null,
    value: null,
    description: null,
    numericValue: null,
    stableId: null,
    checked: null,
    expanded: null,
    enabled: true,
    visible: true,
    focused: false,
    active: false,
    selected: false,
    editable: false,
    focusable: false,
    modal: false,
    required: false,
    busy: false,
    actions: [],
    raw: {},
    focus: unsupported,
    scrollIntoView: unsupported,
    setNumericValue: unsupported,
    bounds: box ? { x, y, width, height } : null,
    children: async () => (typeof inside === 'function' ? await inside() : inside).map(elementOf),
    ...given,
  };
  return element as Element;
}

export function libraryOf(windowsOf: (pid: number) => Control[], menuBar?: () => [pid: number, bar: Control]): Library {
  return {
    App: { byPid: async (pid) => ({ children: async () => windowsOf(pid).map(elementOf) }) },
    ShellSurface: {
      list: async () =>
        (menuBar ? [menuBar()] : []).map(([pid, bar]) => ({ kind: 'menu_bar', pid, asElement: () => elementOf(bar) })),
    },
  };
}
