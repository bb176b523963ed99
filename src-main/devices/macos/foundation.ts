import koffi from 'koffi';
import type { Rect } from '../../../src-shared/geometry';
import { bind } from '../native/binding';

/** A Core Foundation object, or null. Some are tagged pointers, which do not fit in a number. */
export type Ref = bigint | null;

export const framework = (name: string): string => `/System/Library/Frameworks/${name}.framework/${name}`;

koffi.alias('Ref', 'void *');
koffi.struct('CGPoint', { x: 'double', y: 'double' });
// Its origin and its size, side by side, are laid out and passed just like this.
koffi.struct('CGRect', { x: 'double', y: 'double', width: 'double', height: 'double' });
koffi.struct('CFRange', { location: 'long', length: 'long' });

const FOUNDATION = framework('CoreFoundation');

export const cf = bind(FOUNDATION, [
  'void CFRelease(Ref object)',
  'ulong CFGetTypeID(Ref object)',
  'ulong CFStringGetTypeID()',
  'ulong CFNumberGetTypeID()',
  'ulong CFBooleanGetTypeID()',
  'long CFStringGetLength(Ref text)',
  'void CFStringGetCharacters(Ref text, CFRange range, void *characters)',
  'uint8_t CFNumberGetValue(Ref number, long kind, void *value)',
  'uint8_t CFBooleanGetValue(Ref flag)',
  'long CFArrayGetCount(Ref list)',
  'long CFDataGetLength(Ref data)',
  'void CFDataGetBytes(Ref data, CFRange range, void *bytes)',
  'void CFRunLoopAddSource(Ref loop, Ref source, Ref mode)',
  'int32_t CFRunLoopRunInMode(Ref mode, double seconds, uint8_t returnsAfterOne)',
  'Ref CFRunLoopGetCurrent()',
  'Ref CFMachPortCreateRunLoopSource(Ref allocator, Ref port, long order)',
  'Ref CFStringCreateWithCharacters(Ref allocator, void *characters, long count)',
  'Ref CFArrayCreate(Ref allocator, void *values, long count, void *callbacks)',
  'Ref CFArrayGetValueAtIndex(Ref list, long index)',
  'Ref CFDictionaryCreate(Ref allocator, void *keys, void *values, long count, void *ofKeys, void *ofValues)',
  'Ref CFDictionaryGetValue(Ref dictionary, Ref key)',
  'Ref CFDataCreate(Ref allocator, void *bytes, long length)',
  'Ref CFDataGetBytePtr(Ref data)',
  'Ref CFURLCreateWithString(Ref allocator, Ref address, Ref base)',
  'ulong CFURLGetTypeID()',
  'Ref CFURLGetString(Ref address)',
  'Ref CFURLCopyFileSystemPath(Ref address, long style)',
]);

const NUMBER_FLOAT64 = 6;
const RUN_LOOP_FINISHED = 1;
const known = new Map<string, Ref>();

function once(id: string, make: () => Ref): Ref {
  if (!known.has(id)) known.set(id, make());
  return known.get(id) ?? null;
}

/** An object that a framework exports as a variable. */
export function constant(name: string, library = FOUNDATION): Ref {
  return once(`constant ${name}`, () => koffi.decode(koffi.load(library).symbol(name), 'void *') as Ref);
}

/** A string that is kept for good, such as a key or an attribute's name. */
export function word(text: string): Ref {
  return once(`word ${text}`, () => stringOf(text));
}

export function stringOf(text: string): Ref {
  return cf.CFStringCreateWithCharacters(null, Buffer.from(`${text}\0`, 'utf16le'), text.length);
}

/** Uses an object that is ours to release, as all are that come from a Create or a Copy. */
export function owning<T>(object: Ref, use: (object: bigint) => T): T | undefined {
  if (!object) return undefined;
  try {
    return use(object);
  } finally {
    cf.CFRelease(object);
  }
}

/** What a function writes to a parameter that points at an object. */
export function refFrom(fill: (out: Buffer) => unknown): Ref {
  const out = Buffer.alloc(8);
  fill(out);
  return out.readBigUInt64LE() || null;
}

export function pointers(values: readonly (Ref | number)[]): Buffer {
  return Buffer.from(BigUint64Array.from([...values, 0], (value) => BigInt(value ?? 0)).buffer);
}

export function itemsOf(list: Ref): Ref[] {
  return Array.from({ length: list ? cf.CFArrayGetCount(list) : 0 }, (_, at) => cf.CFArrayGetValueAtIndex(list, at));
}

export function textOf(text: Ref): string {
  if (!text || cf.CFGetTypeID(text) !== cf.CFStringGetTypeID()) return '';
  const length = cf.CFStringGetLength(text);
  const characters = Buffer.alloc(2 * length + 2);
  cf.CFStringGetCharacters(text, { location: 0, length }, characters);
  return characters.toString('utf16le', 0, 2 * length);
}

/** Of a number or a flag. Anything else is 0. */
export function numberOf(value: Ref): number {
  const type = value && cf.CFGetTypeID(value);
  if (type === cf.CFBooleanGetTypeID()) return cf.CFBooleanGetValue(value);
  const number = Buffer.alloc(8);
  if (type === cf.CFNumberGetTypeID()) cf.CFNumberGetValue(value, NUMBER_FLOAT64, number);
  return number.readDoubleLE();
}

export function fieldOf(dictionary: Ref, key: string): Ref {
  return dictionary && cf.CFDictionaryGetValue(dictionary, word(key));
}

export function rectIn(dictionary: Ref): Rect {
  const part = (key: string): number => numberOf(fieldOf(dictionary, key));
  return { x: part('X'), y: part('Y'), width: part('Width'), height: part('Height') };
}

export function bytesOf(data: Ref): Buffer {
  const length = cf.CFDataGetLength(data);
  const bytes = Buffer.alloc(length);
  if (length > 0) cf.CFDataGetBytes(data, { location: 0, length }, bytes);
  return bytes;
}

/** Taps and promises are called, and news of displays and layouts arrives, only from within this. */
export function pump(ms: number): void {
  const outcome = cf.CFRunLoopRunInMode(constant('kCFRunLoopDefaultMode'), ms / 1000, 1);
  // A loop with nothing to wait for returns at once.
  if (outcome === RUN_LOOP_FINISHED && ms > 0) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}
