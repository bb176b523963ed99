/** The part of the `x11` package that we use. It has no typings of its own. */
declare module 'x11' {
  import type { EventEmitter } from 'node:events';
  import type { Duplex } from 'node:stream';

  /** Returning true says that the error is handled. */
  export type Reply<T> = (error: Error | null | undefined, reply: T) => boolean | void;
  type Rect = import('../../../src-shared/geometry').Rect;

  export interface Property {
    type: number;
    format: number;
    data: Buffer;
  }
  export interface SelectionRequest {
    name: 'SelectionRequest';
    time: number;
    requestor: number;
    selection: number;
    target: number;
    property: number;
  }
  export interface RawEvent {
    name: 'XIRawKeyPress' | 'XIRawKeyRelease' | 'XIRawButtonPress' | 'XIRawButtonRelease' | 'XIRawMotion';
    deviceId: number;
    sourceId: number;
    detail: number;
  }
  export type XEvent =
    | RawEvent
    | SelectionRequest
    /** The core event has a `property`; the XFixes event of the same name has none. */
    | { name: 'SelectionNotify'; selection: number; target?: number; property?: number; owner?: number }
    | { name: 'SelectionClear'; selection: number }
    | { name: 'PropertyNotify'; wid: number; atom: number; time: number; state: number }
    | { name: 'ClientMessage'; data: number[] }
    | { name: 'DamageNotify'; drawable: number; damage: number; geometry: { x: number; y: number } }
    | ({ name: 'ConfigureNotify'; wid1: number } & Rect)
    | { name: 'MapNotify' | 'UnmapNotify' | 'ReparentNotify'; wid: number };

  /**
   * The requests that have a reply, with that reply. Each is a method of the client, or of the extension before the dot,
   * and takes a `Reply` after these arguments.
   */
  export interface Questions {
    require(extension: keyof Extensions): object;
    InternAtom(onlyIfExists: boolean, name: string): number;
    GetWindowAttributes(window: number): { klass: number; mapState: number; overrideRedirect: number };
    GetGeometry(drawable: number): { xPos: number; yPos: number; width: number; height: number; borderWidth: number };
    QueryTree(window: number): { parent: number; children: number[] };
    TranslateCoordinates(
      from: number,
      to: number,
      x: number,
      y: number,
    ): { child: number; destX: number; destY: number };
    GetProperty(remove: number, window: number, name: number, type: number, offset: number, words: number): Property;
    GetImage(
      format: number,
      drawable: number,
      x: number,
      y: number,
      width: number,
      height: number,
      planes: number,
    ): { depth: number; data: Buffer };
    GetInputFocus(): { focus: number };
    GrabKeyboard(window: number, owner: 0, time: 0, pointerMode: number, keyMode: number): number;
    QueryPointer(window: number): { child: number; rootX: number; rootY: number; keyMask: number };
    QueryKeymap(): Buffer;
    GetPointerMapping(): number[];
    GetSelectionOwner(selection: number): number;
    // prettier-ignore
    'shm.GetImage'(
      drawable: number, x: number, y: number, width: number, height: number, planes: number, format: number,
      segment: number, offset: number,
    ): { depth: number };
    'fixes.FetchRegion'(region: number): { extents: Rect; rectangles: Rect[] };
    'shape.GetRectangles'(window: number, kind: number): { rectangles: [number, number, number, number][] };
    'res.QueryClientIds'(specs: { client: number; mask: number }[]): { value: number[] }[];
    'xinput.XIQueryDevice'(device: number): { deviceId: number; name: string }[];
    'xkb.GetState'(device: number): { lockedMods: number; lockedGroup: number };
    /** `Connection` adds this one. It gives the reply without its first eight bytes. */
    'xkb.GetMap'(device: number, parts: number): Buffer;
  }
  export type Answer<Name extends keyof Questions> = ReturnType<Questions[Name]>;

  export interface Extensions {
    xtest: { FakeInput(type: number, detail: number, time: number, root: number, x: number, y: number): void };
    composite: { RedirectSubwindows(window: number, update: number): void };
    shm: {
      Attach(segment: number, key: number, readOnly: boolean): void;
      Detach(segment: number): void;
    };
    damage: {
      Create(damage: number, drawable: number, level: number): void;
      Destroy(damage: number): void;
      Subtract(damage: number, repair: number, parts: number): void;
    };
    fixes: {
      CreateRegion(region: number, rects: Rect[]): void;
      SelectSelectionInput(window: number, selection: number, mask: number): void;
    };
    shape: {
      Rectangles(operation: number, kind: number, window: number, x: number, y: number, rects: number[][]): void;
      Mask(operation: number, kind: number, window: number, x: number, y: number, bitmap: number): void;
    };
    res: object;
    xinput: {
      xi2: { minorVersion: number } | null;
      XISelectEvents(window: number, masks: { deviceId: number; mask: string[] }): void;
    };
    xkb: {
      majorOpcode: number;
      GetMap?(device: number, parts: number, reply: Reply<Buffer>): void;
      LatchLockState(
        device: number,
        affectLocks: number,
        locks: number,
        lockGroup: boolean,
        group: number,
        affectLatches: number,
        latches: number,
        latchGroup: boolean,
        groupLatch: number,
      ): void;
    };
  }

  export interface Client extends EventEmitter<{ event: [XEvent]; error: [Error] }> {
    atoms: Record<string, number>;
    seq_num: number;
    replies: Record<number, [unpack: (body: Buffer) => unknown, reply: Reply<never>]>;
    pack_stream: { put(request: Buffer): void; submit(expectsReply: boolean): void; flush(): void };
    AllocID(): number;
    ReleaseID(id: number): void;
    CreateWindow(
      id: number,
      parent: number,
      x: number,
      y: number,
      width: number,
      height: number,
      border: number,
      depth: number,
      kind: number,
      visual: number,
      values: { eventMask: number },
    ): void;
    ChangeWindowAttributes(window: number, values: { eventMask: number }): void;
    ChangeProperty(
      mode: number,
      window: number,
      name: number,
      type: number,
      format: number,
      data: Buffer | number[],
    ): void;
    SetInputFocus(window: number, revertTo: number): void;
    GrabServer(): void;
    UngrabServer(): void;
    MoveWindow(window: number, x: number, y: number): void;
    RaiseWindow(window: number): void;
    WarpPointer(from: 0, to: number, left: 0, top: 0, width: 0, height: 0, x: number, y: number): void;
    ChangeKeyboardMapping(firstKeycode: number, keysymsPerKeycode: number, keysyms: number[]): void;
    SetSelectionOwner(owner: number, selection: number, time: number): void;
    ConvertSelection(requestor: number, selection: number, target: number, property: number, time: number): void;
    SendEvent(destination: number, propagate: number, mask: number, event: object): void;
    SendClientMessage(
      destination: number,
      about: number,
      type: number,
      format: 32,
      data: number[],
      mask?: number,
    ): void;
  }

  export interface Setup {
    client: Client;
    resource_mask: number;
    screen: { root: number }[];
  }

  const x11: {
    createClient(
      options: {
        display: string;
        stream: Duplex;
        auth: { name: string; data: string };
        bufferRequests: { maxSize: number; maxDelay: number; flushOnReply: boolean };
      },
      ready: Reply<Setup>,
    ): Client;
    eventMask: Record<'PropertyChange' | 'StructureNotify' | 'SubstructureNotify', number>;
    keySyms: Record<string, { code: number; description: string | null }>;
  };
  export default x11;
}
