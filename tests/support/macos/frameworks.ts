import koffi from 'koffi';
import { vi } from 'vitest';
import type { Point, Rect } from '../../../src-shared/geometry';
import type { Mac, MacEvent, MacWindow } from './mac';

// The C functions of macOS's frameworks, written from Apple's documentation, on a Mac in memory. The product calls them
// through koffi and its own prototypes, so arguments cross a real C boundary. It shows nothing of what a Mac would do.

const copy = koffi.load(null).func('void *memcpy(void *to, void *from, size_t size)');
const write = (to: bigint, bytes: Buffer) => void copy(to, bytes, bytes.length);
function read(from: bigint, size: number) {
  const bytes = Buffer.alloc(size);
  if (size > 0) copy(bytes, from, size);
  return bytes;
}

/** Objects have addresses past 2^53, as tagged pointers do. */
const objects = new Map<bigint, { value: any; isOwned: boolean }>();
let lastAddress = 0xa000_0000_0000_0001n;
function lent(value: unknown, isOwned = false) {
  if (value === undefined) return null;
  objects.set((lastAddress += 2n), { value, isOwned });
  return lastAddress;
}
const made = (value: unknown) => lent(value, true);
function at(address: bigint) {
  if (!objects.has(address)) throw new Error(`There is no object at ${address}.`);
  return objects.get(address)!.value;
}
const give = (out: bigint, value: unknown) => (
  koffi.encode(out, 'void *', made(value)),
  value === undefined ? -25_212 : 0
);
const block = (ms: number) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
const TYPES = ['string', 'number', 'boolean'];

/** What was created and not released, but for strings, of which names are kept. */
export const unreleased = () =>
  [...objects.values()].filter(({ value, isOwned }) => isOwned && typeof value !== 'string').length;

function foundation(mac: Mac) {
  return {
    CFRelease(object: bigint) {
      if (!objects.get(object)?.isOwned) throw new Error('What was released was not ours.');
      objects.delete(object);
    },
    CFGetTypeID: (object: bigint) => (at(object) instanceof URL ? 5 : TYPES.indexOf(typeof at(object)) + 2),
    CFURLGetTypeID: () => 5,
    CFURLGetString: (url: bigint) => lent(at(url).href),
    CFStringGetTypeID: () => 2,
    CFNumberGetTypeID: () => 3,
    CFBooleanGetTypeID: () => 4,
    CFStringCreateWithCharacters: (_: null, text: bigint, count: number) =>
      made(read(text, 2 * count).toString('utf16le')),
    CFStringGetLength: (text: bigint) => at(text).length,
    CFStringGetCharacters: (text: bigint, { length }: { length: number }, out: bigint) =>
      write(out, Buffer.from(at(text).slice(0, length), 'utf16le')),
    CFNumberGetValue: (number: bigint, _: number, out: bigint) => (koffi.encode(out, 'double', at(number)), 1),
    CFBooleanGetValue: (flag: bigint) => Number(at(flag)),
    CFArrayCreate: (_: null, values: bigint, count: number) =>
      made(Array.from(koffi.decode(values, 'uint64_t', count), Number)),
    CFArrayGetCount: (list: bigint) => at(list).length,
    CFArrayGetValueAtIndex: (list: bigint, index: number) => lent(at(list)[index]),
    CFDictionaryCreate: (_: null, keys: bigint, values: bigint) =>
      made({ [at(koffi.decode(keys, 'void *'))]: at(koffi.decode(values, 'void *')) }),
    CFDictionaryGetValue: (dictionary: bigint, key: bigint) => lent(at(dictionary)[at(key)]),
    CFDataCreate: (_: null, bytes: bigint, length: number) => made(read(bytes, length)),
    CFDataGetLength: (data: bigint) => at(data).length,
    CFDataGetBytes: (data: bigint, _: unknown, out: bigint) => write(out, at(data)),
    CFDataGetBytePtr: (data: bigint) => data,
    CFURLCreateWithString: (_: null, text: bigint) => made(new URL(at(text))),
    CFURLCopyFileSystemPath: (url: bigint) => made(at(url).pathname),
    CFRunLoopGetCurrent: () => lent({}),
    CFMachPortCreateRunLoopSource: (_: null, tap: bigint) => lent(at(tap)),
    CFRunLoopAddSource: (_: bigint, source: bigint) => void (mac.tap = at(source)),
    CFRunLoopRunInMode(_: bigint, seconds: number) {
      for (const work of mac.pending.splice(0)) work();
      // All helpers share this thread, so it must not wait as long as it is asked to.
      if (seconds > 0) block(1);
      return 3;
    },
  };
}

function screens(mac: Mac) {
  const info = ({ id, pid, title, level, place, isShown }: MacWindow) => ({
    kCGWindowNumber: id,
    kCGWindowOwnerPID: pid,
    kCGWindowLayer: level,
    kCGWindowAlpha: 1,
    kCGWindowName: title,
    kCGWindowOwnerName: 'Bloc-notes',
    kCGWindowIsOnscreen: isShown || undefined,
    kCGWindowBounds: { X: place.x, Y: place.y, Width: place.width, Height: place.height },
  });
  return {
    CGGetActiveDisplayList(_: number, ids: bigint, count: bigint) {
      write(ids, Buffer.from(Uint32Array.from(mac.displays.keys()).buffer));
      return (koffi.encode(count, 'uint32_t', mac.displays.length), 0);
    },
    CGDisplayBounds: (id: number) => mac.displays[id]!.place,
    CGDisplayCopyDisplayMode: (id: number) => made(mac.displays[id]),
    CGDisplayModeGetWidth: (mode: bigint) => at(mode).place.width,
    CGDisplayModeGetPixelWidth: (mode: bigint) => at(mode).place.width * at(mode).scale,
    CGWindowListCopyWindowInfo: (options: number) =>
      made((options & 1 ? mac.windows.filter(({ isShown }) => isShown) : mac.windows.toReversed()).map(info)),
    CGWindowListCreateImageFromArray: (rect: Rect, ids: bigint) =>
      made({ rect, windows: mac.windows.filter(({ id }) => at(ids).includes(id)) }),
    CGColorSpaceCreateWithName: () => made({}),
    CGBitmapContextCreate: (pixels: bigint, width: number, height: number) => made({ pixels, width, height }),
    CGContextDrawImage(context: bigint, place: Rect, image: bigint) {
      const [{ pixels, width, height }, { rect, windows }] = [at(context), at(image)];
      const drawn = Buffer.alloc(width * height * 4);
      const top = height - place.y - place.height;
      const lineOf = (row: number) => Math.floor(rect.y + ((row + 0.5 - top) * rect.height) / place.height);
      for (let row = 0; row < height; row++) {
        const y = lineOf(row);
        if (row > 0 && y === lineOf(row - 1)) {
          drawn.copyWithin(row * width * 4, (row - 1) * width * 4, row * width * 4);
          continue;
        }
        for (let column = 0, last = NaN, colour = [0]; column < width; column++) {
          const x = Math.floor(rect.x + ((column + 0.5 - place.x) * rect.width) / place.width);
          if (x !== last) colour = mac.colourAt({ x: (last = x), y }, windows);
          for (let part = 0; part < 3; part++) drawn[(row * width + column) * 4 + part] = colour[2 - part]!;
        }
      }
      write(pixels, drawn);
    },
    CGPreflightScreenCaptureAccess: () => mac.allowed.recording,
    CGRequestScreenCaptureAccess: () => (mac.prompts.push('recording'), false),
    CGSessionCopyCurrentDictionary: () =>
      made({ kCGSSessionOnConsoleKey: true, CGSSessionScreenIsLocked: mac.isLocked || undefined }),
  };
}

const TAP = koffi.proto('void *', ['void *', 'uint32_t', 'void *', 'void *']);
const KEEPER = koffi.proto('int32_t', ['void *', 'void *', 'void *', 'void *']);

function events(mac: Mac) {
  const event = (kind: number, more: Partial<MacEvent>) => made({ kind, flags: 0, fields: {}, ...more });
  return {
    CGEventSourceCreate: () => lent({}),
    CGEventSourceFlagsState: () => mac.heldFlags,
    CGEventSourceButtonState: () => false,
    CGEventCreate: () => event(0, { place: mac.pointer }),
    CGEventCreateMouseEvent: (_: bigint, kind: number, place: Point) => event(kind, { place }),
    CGEventCreateKeyboardEvent: (_: bigint, code: number, isDown: boolean) =>
      event(code >= 0x37 && code <= 0x3e ? 12 : isDown ? 10 : 11, { fields: { 9: code } }),
    CGEventCreateScrollWheelEvent2: (_: bigint, _units: number, _wheels: number, first: number, second: number) =>
      event(22, { lines: [first, second] }),
    CGEventKeyboardSetUnicodeString: (one: bigint, length: number, text: bigint) =>
      void (at(one).text = read(text, 2 * length).toString('utf16le')),
    CGEventSetFlags: (one: bigint, flags: number) => void (at(one).flags = flags),
    CGEventGetFlags: (one: bigint) => at(one).flags,
    CGEventSetIntegerValueField: (one: bigint, field: number, value: number) => void (at(one).fields[field] = value),
    CGEventGetIntegerValueField: (one: bigint, field: number) => at(one).fields[field] ?? 0,
    CGEventGetLocation: (one: bigint) => at(one).place,
    CGEventPost: (_: number, one: bigint) => mac.post(at(one)),
    CGEventTapCreate: (_place: number, _order: number, _options: number, kinds: number, hear: number) =>
      lent(
        (one: MacEvent) => kinds & (1 << one.kind) && koffi.call(BigInt(hear), TAP, null, one.kind, lent(one), null),
      ),
    TISCopyCurrentASCIICapableKeyboardLayoutInputSource: () => made({}),
    TISCopyCurrentKeyboardInputSource: () => made({ isInputMethod: mac.hasInputMethod }),
    TISGetInputSourceProperty: (source: bigint) => (at(source).isInputMethod ? null : lent({})),
    LMGetKbdType: () => 40,
    IsSecureEventInputEnabled: () => 0,
    UCKeyTranslate(...[, code, , modifiers, , , , , length, out]: any[]) {
      const text = modifiers & 8 ? '' : mac.characterOf(code, (modifiers & 2) !== 0);
      koffi.encode(length, 'ulong', text.length);
      return (write(out, Buffer.from(`${text}\0`, 'utf16le')), 0);
    },
  };
}

function applications(mac: Mac) {
  const windowsOf = (pid: number) => mac.windows.filter((one) => one.pid === pid && one.level === 0);
  let ours: Mac['clipboard'] | undefined;
  return {
    AXIsProcessTrustedWithOptions(options: bigint | null) {
      if (options && at(options).kAXTrustedCheckOptionPrompt && !mac.allowed.accessibility)
        mac.prompts.push('accessibility');
      return Number(mac.allowed.accessibility);
    },
    AXUIElementCreateSystemWide: () => made({}),
    AXUIElementCreateApplication: (pid: number) => made({ pid }),
    AXUIElementSetMessagingTimeout: () => 0,
    AXUIElementGetPid: (element: bigint, out: bigint) => (koffi.encode(out, 'int', at(element).pid), 0),
    _AXUIElementGetWindow: (element: bigint, out: bigint) => (koffi.encode(out, 'uint32_t', at(element).id), 0),
    AXUIElementCopyAttributeValue(element: bigint, name: bigint, out: bigint) {
      const windows = windowsOf(at(element).pid);
      const values = {
        AXFocusedApplication: mac.front,
        AXFocusedWindow: windows.find((one) => one.isShown),
        AXWindows: windows,
      };
      return give(out, at(element).attributes?.[at(name)] ?? values[at(name) as 'AXWindows']);
    },
    AXValueGetValue: (value: bigint, _: number, out: bigint) => (
      write(out, Buffer.from(Float64Array.from(at(value)).buffer)),
      1
    ),
    AXUIElementSetAttributeValue(element: bigint, name: bigint, value: bigint) {
      if (mac.frozen.has(at(element).pid)) return (block(500), -25_204);
      if (at(name) === 'AXMinimized') at(element).isShown = !at(value);
      if (at(name) === 'AXManualAccessibility' && at(value)) mac.woken.add(at(element).pid);
      return 0;
    },
    AXUIElementPerformAction: (element: bigint, name: bigint) => (at(name) === 'AXRaise' && mac.raise(at(element)), 0),
    proc_pidpath(pid: number, out: bigint) {
      const file = Buffer.from(mac.bundles.get(pid) ?? '');
      if (file.length > 0) write(out, file);
      return file.length;
    },
    LSCopyDefaultApplicationURLForURL(url: bigint) {
      const app = { txt: 'Pad', sh: 'Terminal' }[at(url).pathname.split('.').at(-1) as string];
      return made(app && new URL(`file:///Applications/${app}.app`));
    },
    PasteboardCreate: (_: bigint, out: bigint) => give(out, {}),
    PasteboardSynchronize(board: bigint) {
      const isModified = at(board).seen !== mac.clipboard;
      at(board).seen = mac.clipboard;
      return Number(isModified) | (mac.clipboard === ours ? 2 : 0);
    },
    PasteboardClear: () => ((ours = mac.clipboard = []), 0),
    PasteboardGetItemCount: (_: bigint, out: bigint) => (koffi.encode(out, 'ulong', mac.clipboard.length), 0),
    PasteboardGetItemIdentifier: (_: bigint, index: number, out: bigint) => (koffi.encode(out, 'ulong', index), 0),
    PasteboardCopyItemFlavors: (_: bigint, item: number, out: bigint) =>
      give(out, [...mac.clipboard[item - 1]!.keys()]),
    PasteboardCopyItemFlavorData: (_: bigint, item: number, flavour: bigint, out: bigint) =>
      give(out, mac.clipboard[item - 1]!.get(at(flavour))),
    PasteboardPutItemFlavor: (_: bigint, item: number, flavour: bigint, data: bigint | null) => (
      (mac.clipboard[item - 1] ??= new Map()).set(at(flavour), data && at(data)),
      0
    ),
    PasteboardSetPromiseKeeper: (_: bigint, keeper: number) => (
      (mac.keepPromise = () => koffi.call(BigInt(keeper), KEEPER, null, null, null, null)),
      0
    ),
  };
}

let functions: Record<string, (...args: any[]) => unknown> = {};

/** From now on, every library that koffi loads is this Mac's. */
export function installFrameworks(mac: Mac) {
  functions = { ...foundation(mac), ...screens(mac), ...events(mac), ...applications(mac) };
  const library = {
    func(declaration: string) {
      const name = /(\w+)\(/.exec(declaration)![1]!;
      const prototype = koffi.proto(declaration);
      const address = koffi.register((...args: unknown[]) => functions[name]!(...args), koffi.pointer(prototype));
      return (...args: unknown[]) => koffi.call(address, prototype, ...args);
    },
    symbol(name: string) {
      const variable = koffi.alloc('void *', 1);
      koffi.encode(variable, 'void *', lent({ kCFBooleanTrue: true, kCFBooleanFalse: false }[name] ?? name));
      return variable;
    },
  };
  vi.spyOn(koffi, 'load').mockReturnValue(library as unknown as ReturnType<typeof koffi.load>);
}
