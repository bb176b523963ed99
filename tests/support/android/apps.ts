import type { Rect } from '../../../src-shared/geometry';
import { LAUNCHER, type System, type Window } from './system';
import { textOf, type View } from './views';

const ROW = 112;
export const COLOURS = ['Red', 'Green', 'Blue'];

export interface Note {
  title: string;
  body: string;
  colour: string;
  isPinned: boolean;
}

const row = (room: Rect, y: number, height = ROW): Rect => ({ ...room, y, height });
const label = (text: string, bounds: Rect, id?: string): View => ({ kind: 'TextView', text, bounds, id });
const activity = (name: string, children: (room: Rect) => View[], isSecure = false): Window => ({
  type: 'BASE_APPLICATION',
  name,
  isSecure,
  build: (room) => ({ kind: 'LinearLayout', bounds: room, children: children(room) }),
});

/** Lays its children out one below the other, from where it is scrolled to. */
function scroller(kind: string) {
  let offset = 0;
  return (bounds: Rect, items: [height: number, make: (bounds: Rect) => View][]): View => {
    const most = Math.max(0, items.reduce((sum, [height]) => sum + height, 0) - bounds.height);
    offset = Math.min(offset, most);
    let y = bounds.y - offset;
    const children = items.map(([height, make]) => make(row(bounds, (y += height) - height, height)));
    const onScroll = (pixels: number) => void (offset = Math.min(most, Math.max(0, offset + pixels)));
    return { kind, bounds, children, onScroll: most > 0 ? onScroll : undefined };
  };
}

function popup(system: System, names: string[], isMenu: boolean, pick: (name: string) => void): Window {
  const bounds = { x: 300, y: 160, width: 400, height: names.length * ROW };
  const children = names.map((text, at): View => {
    const place = row(bounds, bounds.y + at * ROW);
    const onTap = () => {
      system.close();
      pick(text);
    };
    return isMenu
      ? { kind: 'LinearLayout', bounds: place, onTap, children: [label(text, place, 'title')] }
      : { kind: 'CheckedTextView', id: 'text1', text, bounds: place, checked: false, onTap };
  });
  const list = { kind: 'ListView', bounds, children };
  return {
    type: 'APPLICATION_PANEL',
    name: '',
    build: () => ({ kind: 'FrameLayout', bounds, colour: '#ffffff', children: [list] }),
  };
}

function question(system: System, message: string, agree: () => void): Window {
  const bounds = { x: 60, y: 300, width: 600, height: 2 * ROW };
  const button = (text: string, x: number, then = () => {}): View => ({
    kind: 'Button',
    text,
    bounds: { x, y: bounds.y + ROW, width: 200, height: 96 },
    onTap() {
      system.close();
      then();
    },
  });
  const children = [label(message, row(bounds, bounds.y), 'message'), button('Cancel', 220), button('OK', 440, agree)];
  return {
    type: 'APPLICATION',
    name: 'ListActivity',
    build: () => ({ kind: 'FrameLayout', bounds, colour: '#ffffff', children }),
  };
}

/** A list of notes with a menu. A tap edits one, a long press asks to delete it, a swipe archives it, a drag lifts it. */
function installNotes(system: System) {
  const state = { notes: [] as Note[], archived: [] as string[], dragged: [] as string[], menu: [] as string[] };
  const remove = (note: Note) => void (state.notes = state.notes.filter((one) => one !== note));

  function editor(note?: Note): Window {
    const [title, body] = [textOf(note?.title), textOf(note?.body)];
    let { colour = 'Red', isPinned = false } = note ?? {};
    const form = scroller('ScrollView');
    const save = () => {
      const saved = { title: title.value, body: body.value, colour, isPinned };
      if (note) Object.assign(note, saved);
      else state.notes.unshift(saved);
      system.close();
    };
    const pickColour = () => system.open(popup(system, COLOURS, false, (name) => (colour = name)));
    const [titled, filled] = [
      { content: title, hint: 'Title' },
      { content: body, hint: 'Text', isMultiline: true },
    ];
    const pin = (bounds: Rect): View[] => [
      label('Pinned', { ...bounds, width: 400 }),
      {
        kind: 'Switch',
        bounds: { ...bounds, x: 560, width: 140 },
        checked: isPinned,
        onTap: () => (isPinned = !isPinned),
      },
    ];
    return activity('EditActivity', (room) => [
      form(room, [
        [ROW, (bounds) => label(note ? 'Edit note' : 'A new note', bounds)],
        [ROW, (bounds) => ({ kind: 'EditText', id: 'title', bounds, field: titled })],
        [3 * ROW, (bounds) => ({ kind: 'EditText', id: 'body', bounds, field: filled })],
        [
          ROW,
          (bounds) => ({ kind: 'Spinner', id: 'colour', bounds, onTap: pickColour, children: [label(colour, bounds)] }),
        ],
        [ROW, (bounds) => ({ kind: 'LinearLayout', bounds, children: pin(bounds) })],
        [ROW, (bounds) => ({ kind: 'Button', id: 'save', text: 'Save', bounds, onTap: save })],
      ]),
    ]);
  }

  const rowOf = (note: Note) => (bounds: Rect) => ({
    kind: 'LinearLayout',
    id: 'row',
    bounds,
    children: [label(note.title, row(bounds, bounds.y, 64)), label(note.colour, row(bounds, bounds.y + 64, 48))],
    onTap: () => system.open(editor(note)),
    onLongPress: () => system.open(question(system, `Delete ${note.title}?`, () => remove(note))),
    onDrag: () => state.dragged.push(note.title),
    onSwipe() {
      remove(note);
      state.archived.push(note.title);
    },
  });
  function start() {
    const list = scroller('androidx.recyclerview.widget.RecyclerView');
    const openMenu = () => system.open(popup(system, ['Sort', 'Export'], true, (name) => state.menu.push(name)));
    return activity('ListActivity', (room) => [
      { kind: 'Button', text: 'Add', bounds: { ...row(room, room.y), width: 300 }, onTap: () => system.open(editor()) },
      {
        kind: 'ImageButton',
        description: 'More options',
        bounds: { ...row(room, room.y), x: room.width - 260, width: 260 },
        onTap: openMenu,
      },
      list(
        row(room, room.y + ROW, room.height - ROW),
        state.notes.map((note) => [ROW, rowOf(note)]),
      ),
    ]);
  }
  system.apps.push({ package: 'org.example.notes', label: 'Notes', start });
  return state;
}

/** A swatch, a button, a field and a password field, for the device contract. */
function installPad(system: System) {
  const state = { clicks: 0, scrolls: [] as string[], text: textOf(), password: textOf(), sent: [] as string[] };
  const onScroll = (pixels: number) => state.scrolls.push(pixels > 0 ? 'down' : 'up');
  const field = { content: state.text, hint: 'Message', onEnter: () => state.sent.push(state.text.value) };
  const password = { content: state.password, hint: 'Password', isPassword: true };
  const start = () =>
    activity('PadActivity', (room) => [
      { kind: 'android.view.View', bounds: row(room, room.y, 300), colour: '#e07010', onScroll },
      { kind: 'Button', text: 'Count', bounds: row(room, room.y + 300), onTap: () => state.clicks++ },
      { kind: 'EditText', id: 'message', bounds: row(room, room.y + 420, 180), field },
      { kind: 'EditText', id: 'password', bounds: row(room, room.y + 610), field: password },
      // It stays where it is, so the keyboard covers it.
      { kind: 'Button', text: 'Low', bounds: row(room, 1000), onTap: () => (state.clicks += 100) },
    ]);
  const whole = (window: Window): Window => ({
    ...window,
    build: (room) => window.build({ ...room, height: system.screen.height - 2 * room.y }),
  });
  system.apps.push({ package: 'org.example.pad', label: 'Pad', start: () => whole(start()) });
  return state;
}

/** Installs the applications, and gives what each has received. */
export function installApps(system: System) {
  const visited: string[] = [];
  const page = (name: string, text: string, isSecure = false) =>
    activity(name, (room) => [label(text, row(room, room.y))], isSecure);
  const icons = (room: Rect) =>
    system.apps.slice(1).map((app, at) => ({
      ...label(app.label, row(room, room.y + at * ROW)),
      onTap: () => system.launch(app.package),
    }));
  function search() {
    const field = { content: textOf(), hint: 'Search settings' };
    const window = activity('SearchActivity', (room) => [{ kind: 'EditText', bounds: row(room, room.y), field }]);
    return { ...window, focus: field.content };
  }
  function browse(address = 'about:blank') {
    visited.push(address);
    return page('TabActivity', address);
  }
  system.apps.push(
    { package: LAUNCHER, label: 'Launcher', start: () => activity('Launcher', icons) },
    { package: 'com.android.settings', label: 'Settings', start: search },
    { package: 'com.android.deskclock', label: 'Clock', start: () => page('DeskClock', '12:00') },
    { package: 'com.android.chrome', label: 'Chrome', schemes: ['http', 'https'], start: browse },
    { package: 'com.x8bit.bitwarden', label: 'Bitwarden', start: () => page('MainActivity', 'Vault entry hunter2') },
    { package: 'com.acme.bank.android', label: 'Acme', start: () => page('MainActivity', 'Balance 12.50', true) },
  );
  system.launch(LAUNCHER);
  return { notes: installNotes(system), pad: installPad(system), visited };
}
