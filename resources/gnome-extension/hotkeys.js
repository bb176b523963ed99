import GLib from 'gi://GLib';
import Meta from 'gi://Meta';
import Shell from 'gi://Shell';

/** Nothing that a person types as text can be listened for. */
const HOTKEY = /^(<(Control|Alt|Shift|Super)>)*(<(Control|Alt|Super)>(<(Shift|Super)>)*\w+|F\d+)$/;
/** How long after a gesture one of its keys may still be on its way. */
const LINGER_US = 250_000;

/** Hotkeys as the shell's own bindings, which come before every window, open menu and shortcut inhibitor. */
export class Hotkeys {
  constructor(wm, tell) {
    this.wm = wm;
    this.tell = tell;
    this.grabs = new Map();
    this.expected = [];
    this.handler = global.display.connect('accelerator-activated', (_, action, device) => this.hear(action, device));
  }

  destroy() {
    global.display.disconnect(this.handler);
  }

  /** False when the shell or another program has it. */
  reserve(client, accelerator) {
    if (!this.grabs.has(accelerator)) {
      if (!HOTKEY.test(accelerator)) return false;
      const flags = Meta.KeyBindingFlags.IGNORE_AUTOREPEAT | Meta.KeyBindingFlags.NON_MASKABLE;
      const action = global.display.grab_accelerator(accelerator, flags);
      if (action === Meta.KeyBindingAction.NONE) return false;
      this.wm.allowKeybinding(Meta.external_binding_name_for_action(action), Shell.ActionMode.ALL);
      this.grabs.set(accelerator, { action, clients: new Set() });
    }
    this.grabs.get(accelerator).clients.add(client);
    return true;
  }

  release(client, accelerator) {
    const grab = this.grabs.get(accelerator);
    if (!grab?.clients.delete(client) || grab.clients.size > 0) return;
    this.grabs.delete(accelerator);
    this.wm.allowKeybinding(Meta.external_binding_name_for_action(grab.action), Shell.ActionMode.NONE);
    global.display.ungrab_accelerator(grab.action);
  }

  releaseAll(client) {
    for (const accelerator of this.grabs.keys()) this.release(client, accelerator);
    this.expectNoMore(client);
  }

  /** The keys that OSCAR is about to press, once for each press. */
  expect(client, keys) {
    const now = GLib.get_monotonic_time();
    this.expected = [...this.expected.filter(({ until }) => until > now), { client, keys, until: Infinity }];
  }

  expectNoMore(client) {
    const until = GLib.get_monotonic_time() + LINGER_US;
    for (const each of this.expected) if (each.client === client) each.until = Math.min(each.until, until);
  }

  hear(action, device) {
    const [accelerator, grab] = [...this.grabs].find(([, each]) => each.action === action) ?? [];
    // A real keyboard is always the person's. A virtual one is too when they work over a remote desktop.
    if (!grab || (!device?.get_device_node() && this.claim(accelerator.replace(/<\w+>/g, '')))) return;
    for (const client of grab.clients) this.tell(client, accelerator);
  }

  claim(key) {
    const now = GLib.get_monotonic_time();
    const expected = this.expected.find(({ keys, until }) => until > now && keys.includes(key));
    expected?.keys.splice(expected.keys.indexOf(key), 1);
    return expected !== undefined;
  }
}
