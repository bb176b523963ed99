import koffi from 'koffi';
import type { Point, Rect } from '../../../src-shared/geometry';

/** Finds `name` in the C prototype `int name(...)`. */
type NameIn<Prototype> = Prototype extends `${string} ${infer Name}(${string}` ? Name : never;
type ResultOf<Prototype> = Prototype extends `${infer Type extends keyof Results} ${string}` ? Results[Type] : number;
interface Results {
  void: undefined;
  bool: boolean;
  Ref: bigint | null;
  CGPoint: Point;
  CGRect: Rect;
}
type Bound<Prototype> = { [One in Prototype & string as NameIn<One>]: (...args: unknown[]) => ResultOf<One> };

/**
 * The functions of a library by their C prototypes. Windows's handles are declared as `intptr_t`, which makes them plain
 * numbers. Each function is looked up at its first call, so one that a system lacks fails alone.
 */
export function bind<const Prototype extends string>(
  library: string,
  prototypes: readonly Prototype[],
): Bound<Prototype> {
  let loaded: ReturnType<typeof koffi.load> | undefined;
  const entries = prototypes.map((prototype) => {
    let call: ((...args: unknown[]) => unknown) | undefined;
    const lazy = (...args: unknown[]): unknown => (call ??= (loaded ??= koffi.load(library)).func(prototype))(...args);
    return [/(\w+)\(/.exec(prototype)?.[1], lazy];
  });
  return Object.fromEntries(entries) as Bound<Prototype>;
}

/** A function that the system may call for as long as this process lives. */
export function callback(result: string, parameters: string[], body: (...args: never[]) => unknown): bigint {
  return koffi.register(body, koffi.pointer(koffi.proto(result, parameters)));
}
