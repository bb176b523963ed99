import { deviceFailure, scriptFailure } from '../../../src-shared/failure';
import { clock } from '../../base/clock';
import { type Layout, LAYOUT_SCRIPT, parseLayout } from './layout';
import type { Shell } from './shell';

/** One look at the screen asks for the windows several times. */
const BELIEVED_MS = 100;

export const BARRIERS = { asleep: "The phone's screen is off.", locked: 'The phone is locked.' };

/** A connected phone, and what its parts have in common. */
export class Phone {
  /** Goes up before and after every input. Nothing that was read under another count describes the screen. */
  inputs = 0;
  private last?: { inputs: number; layout: Promise<Layout>; until: number };

  constructor(
    readonly shell: Shell,
    /** The API level: 33 is Android 13. */
    readonly level: number,
  ) {}

  layout(): Promise<Layout> {
    if (this.last?.inputs === this.inputs && clock.now() < this.last.until) return this.last.layout;
    return this.layoutNow();
  }

  layoutNow(): Promise<Layout> {
    const layout = this.shell.run(LAYOUT_SCRIPT).then(parseLayout);
    const entry = { inputs: this.inputs, layout, until: Infinity };
    this.last = entry;
    layout.then(
      () => (entry.until = clock.now() + BELIEVED_MS),
      () => (entry.until = 0),
    );
    return layout;
  }

  /** The layout, of a phone that is ready for input. */
  async unlocked(): Promise<Layout> {
    const layout = await this.layout();
    if (!layout.barrier) return layout;
    const remedy = 'Nothing was sent. Ask the user to unlock it.';
    throw scriptFailure(`phone-${layout.barrier}`, BARRIERS[layout.barrier], remedy);
  }

  /** Runs a script that changes the screen. It is never cut short, as Android would go on with it regardless. */
  async change(script: string): Promise<string> {
    this.inputs++;
    const printed = await this.shell.run(script).finally(() => this.inputs++);
    if (printed.includes('INJECT_EVENTS')) {
      const remedy = 'In its developer options, also turn on "USB debugging (Security settings)".';
      throw deviceFailure('input-forbidden', 'The phone does not let adb send input.', remedy);
    }
    const error = /^(?:Error|Unknown |Exception|Security exception|java\.lang\.)[^]{0,200}/m.exec(printed)?.[0];
    if (error === undefined) return printed;
    throw scriptFailure('phone-refused', `The phone answered: ${JSON.stringify(error.trim())}.`);
  }
}
