/** The part of the `x11` package that we use. It has no typings of its own. */
declare module 'x11' {
  import type { EventEmitter } from 'node:events';
  import type { Duplex } from 'node:stream';

  /** Returning true says that the error is handled. */
  export type Reply<T> = (error: Error | null | undefined, reply: T) => boolean | void;
  interface Area {
    x: number;
    y: number;
    width: number;
    height: number;
  }

  export interface Property {
    type: number;
    format: number;
    data: Buffer;
  }
  export interface Geometry {
    xPos: number;
    yPos: number;
    width: number;
    height: number;
    borderWidth: number;
  }
  export interface Attributes {
    klass: number;
    mapState: number;
    overrideRedirect: number;
  }
  export interface Pointer {
    child: number;
    rootX: number;
    rootY: number;
    keyMask: number;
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
    | { name: 'SelectionNotify'; selection: number; target?: number; property?: number }
    | { name: 'SelectionClear'; selection: number }
    | { name: 'PropertyNotify'; wid: number; atom: number; time: number; state: number }
    | { name: 'ClientMessage'; data: number[] }
    | { name: 'DamageNotify'; drawable: number; damage: number; geometry: { x: number; y: number } }
    | ({ name: 'ConfigureNotify'; wid1: number } & Area)
    | { name: 'MapNotify' | 'UnmapNotify' | 'ReparentNotify'; wid: number };

  export interface Extensions {
    xtest: { FakeInput(type: number, detail: number, time: number, root: number, x: number, y: number): void };
    composite: { RedirectSubwindows(window: number, update: number): void };
    shm: {
      Attach(segment: number, key: number, readOnly: boolean): void;
      Detach(segment: number): void;
      // prettier-ignore
      GetImage(
        drawable: number, x: number, y: number, width: number, height: number, planes: number, format: number,
        segment: number, offset: number, reply: Reply<{ depth: number }>,
      ): void;
    };
    damage: {
      Create(damage: number, drawable: number, level: number): void;
      Destroy(damage: number): void;
      Subtract(damage: number, repair: number, parts: number): void;
    };
    fixes: {
      CreateRegion(region: number, rects: Area[]): void;
      FetchRegion(region: number, reply: Reply<{ extents: Area; rectangles: Area[] }>): void;
      SelectSelectionInput(window: number, selection: number, mask: number): void;
    };
    shape: {
      Rectangles(operation: number, kind: number, window: number, x: number, y: number, rects: number[][]): void;
      Mask(operation: number, kind: number, window: number, x: number, y: number, bitmap: number): void;
      GetRectangles(
        window: number,
        kind: number,
        reply: Reply<{ rectangles: [number, number, number, number][] }>,
      ): void;
    };
    res: { QueryClientIds(specs: { client: number; mask: number }[], reply: Reply<{ value: number[] }[]>): void };
    xinput: {
      xi2: { minorVersion: number } | null;
      XIQueryDevice(device: number, reply: Reply<{ deviceId: number; name: string }[]>): void;
      XISelectEvents(window: number, masks: { deviceId: number; mask: string[] }): void;
    };
    xkb: {
      majorOpcode: number;
      GetState(device: number, reply: Reply<{ lockedMods: number; lockedGroup: number }>): void;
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
    require<Name extends keyof Extensions>(name: Name, reply: Reply<Extensions[Name]>): void;
    AllocID(): number;
    ReleaseID(id: number): void;
    InternAtom(onlyIfExists: boolean, name: string, reply: Reply<number>): void;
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
    GetWindowAttributes(window: number, reply: Reply<Attributes>): void;
    GetGeometry(drawable: number, reply: Reply<Geometry>): void;
    QueryTree(window: number, reply: Reply<{ parent: number; children: number[] }>): void;
    TranslateCoordinates(
      from: number,
      to: number,
      x: number,
      y: number,
      reply: Reply<{ child: number; destX: number; destY: number }>,
    ): void;
    GetProperty(
      remove: number,
      window: number,
      name: number,
      type: number,
      offset: number,
      words: number,
      reply: Reply<Property>,
    ): void;
    ChangeProperty(
      mode: number,
      window: number,
      name: number,
      type: number,
      format: number,
      data: Buffer | number[],
    ): void;
    GetImage(
      format: number,
      drawable: number,
      x: number,
      y: number,
      width: number,
      height: number,
      planes: number,
      reply: Reply<{ depth: number; data: Buffer }>,
    ): void;
    GetInputFocus(reply: Reply<{ focus: number }>): void;
    SetInputFocus(window: number, revertTo: number): void;
    GrabKeyboard(window: number, owner: 0, time: 0, pointerMode: number, keyMode: number, reply: Reply<number>): void;
    GrabServer(): void;
    UngrabServer(): void;
    MoveWindow(window: number, x: number, y: number): void;
    RaiseWindow(window: number): void;
    QueryPointer(window: number, reply: Reply<Pointer>): void;
    WarpPointer(from: 0, to: number, left: 0, top: 0, width: 0, height: 0, x: number, y: number): void;
    QueryKeymap(reply: Reply<Buffer>): void;
    GetPointerMapping(reply: Reply<number[]>): void;
    ChangeKeyboardMapping(firstKeycode: number, keysymsPerKeycode: number, keysyms: number[]): void;
    GetSelectionOwner(selection: number, reply: Reply<number>): void;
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
