import { readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import sharp from 'sharp';
import { waylandDriver } from '../../src-main/devices/wayland';
import type { Device } from '../../src-main/ports/device';
import type { Point } from '../../src-shared/geometry';
import { root } from './desktop';
import { type Gnome, soon } from './gnome';

const KEYS: Record<string, string> = { ctrl: 'Control_L', shift: 'Shift_L', alt: 'Alt_L', super: 'Super_L' };
const NOW = 'gi.GLib.get_monotonic_time()';

/** Someone at the shell's keyboard, mouse and monitor, by ways that OSCAR does not use. */
export function personAt(gnome: Gnome) {
  const key = (name: string, isDown: boolean) =>
    `person.keyboard.notify_keyval(${NOW}, gi.Clutter.KEY_${KEYS[name] ?? name}, ${Number(isDown)});`;
  const stroke = (names: string[]) =>
    [...names.map((name) => key(name, true)), ...names.toReversed().map((name) => key(name, false))].join('');
  const move = async ({ x, y }: Point) => {
    await gnome.inShell(`person.mouse.notify_absolute_motion(${NOW}, ${x}, ${y});`);
    await soon(() =>
      gnome.inShell(`if (global.get_pointer()[0] !== ${Math.floor(x)}) throw new Error('On its way.');`),
    );
  };
  return {
    /** Chords are named as xdotool names them. */
    press: (...chords: string[]) => gnome.inShell(chords.map((chord) => stroke(chord.split('+'))).join('')),
    hold: (name: string, isDown: boolean) => gnome.inShell(key(name, isDown)),
    /** Letters and spaces. */
    type: (text: string) => gnome.inShell(Array.from(text, (one) => stroke([one === ' ' ? 'space' : one])).join('')),
    move,
    async click(point: Point) {
      await move(point);
      await gnome.inShell(`for (const state of [1, 0]) person.mouse.notify_button(${NOW}, 1, state);`);
    },
    /** Waits for the portal's dialog. `look` shares the screen and leaves remote interaction off. */
    answer: (choice: 'share' | 'look' | 'cancel') =>
      gnome.run('/usr/bin/python3', '-B', path.join(root, 'tests/fixtures/gnome/consent.py'), choice),
    /** As the orange button in the top bar does. */
    stopSharing: () =>
      gnome.inShell(`
        const { screenSharing, quickSettings, aggregateMenu } = Main.panel.statusArea;
        if (screenSharing) screenSharing._stopSharing();
        else for (const handle of (quickSettings ?? aggregateMenu)._remoteAccess._handles) handle.stop();`),
    /** What the first monitor shows, as against what a screen cast does. */
    async look(file = path.join(gnome.home, '.monitor.png')) {
      await gnome.inShell(`
        const [view] = global.stage.peek_stage_views();
        const shown = view.get_framebuffer();
        // Only for a texture of the right size.
        const area = view.layout;
        const texture = global.stage.paint_to_content(area, view.get_scale(), 0).get_texture();
        const copy = gi.Cogl.Offscreen.new_with_texture(texture);
        copy.allocate();
        const blit = gi.Cogl.blit_framebuffer ?? ((from, ...rest) => from.blit(...rest));
        blit(shown, copy, 0, 0, 0, 0, shown.get_width(), shown.get_height());
        const out = gi.Gio.File.new_for_path(${JSON.stringify(file)}).replace(null, false, 0, null);
        await gi.Shell.Screenshot.composite_to_stream(texture, 0, 0, -1, -1, 1, null, 0, 0, 1, out);
        out.close(null);`);
      const { data, info } = await sharp(readFileSync(file)).removeAlpha().raw().toBuffer({ resolveWithObject: true });
      return ({ x, y }: Point) => [...data.subarray((y * info.width + x) * 3, (y * info.width + x + 1) * 3)];
    },
  };
}

export const oscarHome = (gnome: Gnome) => path.join(gnome.home, '.oscar');

/** The device, once the person has agreed. It starts without any consent that is remembered. */
export async function sharedDevice(gnome: Gnome) {
  rmSync(path.join(oscarHome(gnome), 'wayland.json'), { force: true });
  const device = await waylandDriver(gnome.env, oscarHome(gnome)).connect();
  await Promise.all([device.obtainConsent!(), personAt(gnome).answer('share')]);
  return device;
}

/** Red, green and blue, as OSCAR sees them. */
export async function colourAt({ screen }: Device, point: Point) {
  const [blue, green, red] = (await screen.capture({ ...point, width: 1, height: 1 })).pixels;
  return [red, green, blue];
}
