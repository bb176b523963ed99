import Gio from 'gi://Gio';
import Meta from 'gi://Meta';
import Shell from 'gi://Shell';

const TYPES = {
  normal: ['NORMAL', 'TOOLBAR', 'UTILITY'],
  dialog: ['DIALOG', 'MODAL_DIALOG'],
  shell: ['DESKTOP', 'DOCK'],
};
const SHELL_PID = new Gio.Credentials().get_unix_pid();

const plain = ({ x, y, width, height }) => ({ x, y, width, height });
const isX11 = (window) => window.get_client_type() === Meta.WindowClientType.X11;

/** Topmost first. */
export function stack() {
  return global
    .get_window_actors()
    .filter((actor) => !actor.is_destroyed())
    .map((actor) => actor.meta_window)
    .reverse();
}

/** `ids` are those of `describeWindow`, or X11's, which are far larger. Kin are a window's menus and dialogs. */
export function isAmong(window, ids, { withKin = true } = {}) {
  if (ids.includes(window.get_stable_sequence())) return true;
  if (isX11(window) && ids.includes(Number.parseInt(window.get_description(), 16))) return true;
  const owner = withKin && window.get_transient_for();
  return Boolean(owner) && isAmong(owner, ids);
}

function isShown(window) {
  const here = global.workspace_manager.get_active_workspace();
  return window.showing_on_its_workspace() && window.located_on_workspace(here);
}

/** A new window is known before it has been drawn and given its place. */
export function isPlaced(window) {
  return !isShown(window) || window.get_compositor_private().visible;
}

export function describeWindow(window) {
  const type = window.get_window_type();
  const frame = window.get_frame_rect();
  const app = Shell.WindowTracker.get_default().get_window_app(window);
  return {
    id: window.get_stable_sequence(),
    title: window.get_title() ?? '',
    wmClass: window.get_wm_class() ?? '',
    appName: app && !app.is_window_backed() ? app.get_name() : '',
    // A program whose socket the shell has made, as a portal's is, passes for the shell.
    pid: window.get_pid() === SHELL_PID ? 0 : window.get_pid(),
    kind: Object.keys(TYPES).find((kind) => TYPES[kind].some((name) => Meta.WindowType[name] === type)) ?? 'popup',
    frame: plain(frame),
    // A Wayland window's surface has its shadow in it. An X11 window's may lie inside the shell's decoration.
    surface: plain(isX11(window) ? window.frame_rect_to_client_rect(frame) : window.get_buffer_rect()),
    isX11: isX11(window),
    isShown: isShown(window),
    hasFocus: window === global.display.focus_window,
    owner: window.get_transient_for()?.get_stable_sequence(),
    isModal: type === Meta.WindowType.MODAL_DIALOG || window.is_attached_dialog(),
  };
}

export function describeMonitors() {
  const views = global.stage.peek_stage_views?.() ?? [];
  return Array.from({ length: global.display.get_n_monitors() }, (_, index) => {
    const rect = plain(global.display.get_monitor_geometry(index));
    // With fractional scaling the shell counts in larger units than the monitor's pixels.
    const view = views.find(({ layout }) => layout.x === rect.x && layout.y === rect.y);
    return { rect, density: view?.get_scale() ?? 1 };
  });
}
