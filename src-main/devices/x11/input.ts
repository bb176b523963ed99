import { Failure } from '../../../src-shared/failure';
import { Progress } from '../../base/progress';
import type { Gesture, Input, PersonInput } from '../../ports/device';
import { deviceClosed } from '../failures';
import { checkPointing, checkText, type PointerGesture } from '../gestures';
import { abortable, withAny } from '../../base/signals';
import type { Env } from './address';
import { Clipboard } from './clipboard';
import type { Connection } from './connection';
import type { Controls } from './controls';
import { Injector } from './injector';
import { InputMethod } from './input-method/index';
import { Keymap } from './keymap';
import { Ledger } from './ledger';
import type { OwnWindows } from './own-windows';
import { Person } from './person';
import { Pointing } from './pointing';
import { focusLineage, screenBounds, windowsAt } from './queries';
import { Recipient } from './recipient';
import { type Keyboard, modifierKeys, press, type } from './typing';
import { Uptake } from './uptake';

const HANDS_OFF_MS = 5000;

/** Performs gestures one at a time, and tidies up after each however it ends. */
export class X11Input implements Input {
  readonly #x: Connection;
  readonly #own: OwnWindows;
  readonly #controls: Controls;
  readonly #person: Person;
  readonly #injector: Injector;
  readonly #pointing: Pointing;
  readonly #clipboard: Clipboard;
  readonly #uptake: Uptake;
  readonly #inputMethod: InputMethod;
  readonly #closing = new AbortController();
  #turn: Promise<unknown> = Promise.resolve();

  constructor(x: Connection, env: Env, own: OwnWindows, controls: Controls) {
    const ledger = new Ledger();
    this.#x = x;
    this.#own = own;
    this.#controls = controls;
    this.#person = new Person(x, controls, ledger);
    this.#injector = new Injector(x, env, controls, ledger);
    this.#pointing = new Pointing(x, this.#injector);
    this.#clipboard = new Clipboard(env);
    this.#uptake = new Uptake(x);
    this.#inputMethod = new InputMethod(x, env);
  }

  perform(gesture: Gesture, outer: AbortSignal): Promise<void> {
    return withAny([outer, this.#closing.signal, this.#x.lost], async (signal) => {
      const earlier = this.#turn;
      const done = abortable(earlier, signal).then(() => this.#performAndWait(gesture, signal));
      const tidied = (this.#turn = Promise.allSettled([earlier, done]).then(() => this.#inputMethod.putBack()));
      try {
        // An abort does not wait for the input method, but `release` does.
        await done.finally(() => abortable(tidied, signal));
      } catch (error) {
        signal.throwIfAborted();
        // When the display dies, our processes may be the first to notice.
        await this.#x.sync();
        throw error;
      }
    });
  }

  async release(): Promise<void> {
    this.#turn = this.#turn.then(() => Promise.allSettled([this.#injector.release(), this.#clipboard.settle()]));
    await this.#turn;
  }

  onPerson(listener: (input: PersonInput) => void): () => void {
    return this.#person.listen(listener);
  }

  async close(): Promise<void> {
    this.#closing.abort(deviceClosed());
    await this.release();
    this.#inputMethod.close();
    await Promise.all([this.#injector.close(), this.#clipboard.close()]);
  }

  async #performAndWait(gesture: Gesture, signal: AbortSignal): Promise<void> {
    const isKeyed = gesture.kind === 'type' || gesture.kind === 'press';
    if (!isKeyed) checkPointing(gesture, await screenBounds(this.#x));
    const under = isKeyed ? [] : await windowsAt(this.#x, gesture.kind === 'drag' ? gesture.to : gesture.point);
    // What lies beneath our own window is most likely the application in front.
    const isHidden = (await this.#own.toplevels()).some((own) => under.includes(own));
    const windows = isKeyed || isHidden ? await focusLineage(this.#x) : under.reverse();
    await this.#uptake.after(windows, () => this.#perform(gesture, signal), signal);
  }

  async #perform(gesture: Gesture, outer: AbortSignal): Promise<void> {
    if (gesture.kind !== 'type' && gesture.kind !== 'press') return this.#point(gesture, outer);
    if (gesture.kind === 'type') checkText(gesture.text);
    else if (gesture.chord.modifiers.length > 0) await abortable(this.#clipboard.settle(), outer);
    try {
      await this.#injector.run(outer, (_, signal, inject) => {
        const recipient = new Recipient(this.#x, this.#own, gesture.window);
        const ready = (): ReturnType<Keyboard['ready']> => this.#readyForKeys(recipient, signal);
        const keyboard = {
          x: this.#x,
          clipboard: this.#clipboard,
          uptake: this.#uptake,
          inputMethod: this.#inputMethod,
          ready,
          inject,
          signal,
        };
        return gesture.kind === 'type' ? type(keyboard, gesture) : press(keyboard, gesture.chord);
      });
    } finally {
      await this.#injector.release();
    }
  }

  async #point(gesture: PointerGesture, outer: AbortSignal): Promise<void> {
    await abortable(this.#clipboard.settle(), outer);
    await this.#injector.run(outer, async (inject, signal) => {
      await this.#pointing.presses.keepApart(gesture, signal);
      await this.#handsOff(signal);
      const keymap = await this.#keymap();
      const keys = {
        modifiers: modifierKeys(keymap, 'holding' in gesture ? gesture.holding : []),
        escape: keymap.stroke('escape')?.keycode,
      };
      const point = async (): Promise<void> => {
        try {
          await this.#pointing.perform(gesture, keys, inject, signal);
        } finally {
          await this.#injector.release();
          await this.#injector.delivered(signal);
        }
      };
      await this.#own.pierced(() => this.#person.whilePointing(point));
    });
  }

  async #readyForKeys(recipient: Recipient, signal: AbortSignal): ReturnType<Keyboard['ready']> {
    await this.#handsOff(signal);
    const [keymap, found] = await Promise.all([this.#keymap(), recipient.find()]);
    const focus = found?.focus ?? (await focusLineage(this.#x));
    if ((await this.#own.toplevels()).some((toplevel) => focus.includes(toplevel))) {
      throw new Failure(
        'script',
        'own-window-focused',
        "OSCAR's own window has the keyboard, so no key was sent.",
        'Focus the application first.',
      );
    }
    return found && { ...found, keymap };
  }

  /** The hotkey that approved this gesture may still be down, and would mix with it. */
  async #handsOff(signal: AbortSignal): Promise<void> {
    if (await Progress.within(HANDS_OFF_MS, signal).until(() => this.#person.holdsNothing())) return;
    throw new Failure(
      'script',
      'key-held',
      `A key or mouse button has been held down for ${HANDS_OFF_MS / 1000} seconds, so nothing was sent.`,
      'Let go of it. If it is stuck, press it once.',
    );
  }

  #keymap(): Promise<Keymap> {
    return Keymap.read(this.#x, this.#controls.xkb, this.#controls.virtualKeyboard);
  }
}
