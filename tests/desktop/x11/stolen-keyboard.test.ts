import { expect, test } from 'vitest';
import { openForm } from '../../support/keyboard';
import { failure, press, type, useDevice } from '../../support/x11';

const bench = useDevice({ screen: '1000x600' });
const lost = failure('script', 'focus-lost');
const TEXT = 'Harbour Road Joinery, 14 Mill Lane';

test.each(['tk', 'gtk-dialog'])('a window of the same program gets none of the text: %s', async (kind) => {
  const form = await openForm(bench, kind);
  await expect(bench.perform(type(TEXT))).rejects.toThrow('only 3 of 34 characters were typed');
  expect(form.held()).toEqual({ form: 'Har', thief: '' });
});

test('nor does a dialog of Qt, which may read a few keys ahead and keeps them with their window', async () => {
  const form = await openForm(bench, 'qt');
  await expect(bench.perform(type(TEXT))).rejects.toMatchObject(lost);
  await bench.perform(type('!'));
  await expect.poll(form.held).toEqual({ form: 'Har', thief: '!' });
});

test('a window that takes the keyboard along with the paste key gets no text, and the clipboard stays', async () => {
  const form = await openForm(bench, 'tk');
  await bench.copy('earlier');
  await expect(bench.perform(type(TEXT.repeat(3)))).rejects.toMatchObject(lost);
  expect(form.held()).toEqual({ form: '', thief: '' });
  expect(await bench.clipboard()).toBe('earlier');
});

test('text is whole when only its last character brings another window up', async () => {
  const form = await openForm(bench, 'gtk-dialog');
  await bench.perform(type('abc'));
  await expect.poll(form.held).toEqual({ form: 'abc', thief: '' });
});

test('no key, text or paste goes to a window that it is not meant for', async () => {
  const form = await openForm(bench, 'gtk-honest');
  const pad = await bench.openPad();
  for (const gesture of [press('backspace'), type('short'), type('谢谢')])
    await expect(bench.perform({ ...gesture, window: form.id })).rejects.toMatchObject(lost);
  await bench.perform({ ...type('x'), window: pad.id });
  await expect.poll(() => pad.received('key').map(({ key }) => key)).toEqual(['x']);
});

test("a field's own suggestions are no thief, though they grab the keyboard", async () => {
  const form = await openForm(bench, 'gtk-honest');
  await bench.perform({ ...type('Harb'), window: form.id });
  await bench.window(({ kind }) => kind === 'popup');
  await bench.perform({ ...type(TEXT.slice(4)), window: form.id });
  await expect.poll(form.held).toEqual({ form: TEXT, thief: '' });
});

test("another program's popup that grabs the keyboard gets nothing, though the focus stays", async () => {
  const form = await openForm(bench, 'gtk-honest');
  const prompt = `
import tkinter as tk
root = tk.Tk()
root.overrideredirect(True)
root.wait_visibility()
root.grab_set_global()
root.title('Prompt')
root.mainloop()`;
  bench.start('/usr/bin/python3', ['-c', prompt]);
  await bench.window(({ title }) => title === 'Prompt');
  await bench.window(({ id, state }) => id === form.id && state === 'focused');
  await expect(bench.perform({ ...type('secret'), window: form.id })).rejects.toThrow('no key was sent');
});

/** A window that keeps the keyboard wherever the focus goes, as a keyring's prompt does. It is titled by its last key. */
async function grabbing(kind: 'Dialog' | 'Window') {
  const program = `
import gi
gi.require_versions({'Gtk': '3.0', 'Gdk': '3.0'})
from gi.repository import Gdk, Gtk
window = Gtk.${kind}()
def grab(*_):
    seat = Gdk.Display.get_default().get_default_seat()
    if seat.grab(window.get_window(), Gdk.SeatCapabilities.KEYBOARD, True, None, None, None) == Gdk.GrabStatus.SUCCESS:
        window.set_title('Grabbing')
        window.disconnect(first)
first = window.connect('focus-in-event', grab)
window.connect('key-press-event', lambda _, event: window.set_title('Got ' + event.string))
window.show()
Gtk.main()`;
  bench.start('/usr/bin/python3', ['-c', program]);
  return bench.window(({ title }) => title === 'Grabbing');
}

test("another program's dialog that kept the keyboard when it lost the focus gets nothing", async () => {
  const form = await openForm(bench, 'gtk-honest');
  await grabbing('Dialog');
  await bench.device.screen.activate(form.id, new AbortController().signal);
  await expect(bench.perform({ ...type('secret'), window: form.id })).rejects.toThrow('no key was sent');
  await bench.window(({ title }) => title === 'Grabbing');
});

test('a window that has both the focus and a grab, as a remote desktop has, gets its keys', async () => {
  await openForm(bench, 'gtk-honest');
  const viewer = await grabbing('Window');
  await bench.perform({ ...type('x'), window: viewer.id });
  await bench.window(({ title }) => title === 'Got x');
});
