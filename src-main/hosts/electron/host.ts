import { homedir } from 'node:os';
import { isDeepStrictEqual } from 'node:util';
import { app, globalShortcut, nativeTheme } from 'electron';
import type { HotkeyName, Status } from '../../../src-shared/bridge';
import type { Command } from '../../../src-shared/commands';
import { BACKGROUND, DESKTOP } from '../../../src-shared/devices';
import type { RunEvent } from '../../../src-shared/events';
import { setupFailure } from '../../../src-shared/failure';
import type { Routine } from '../../../src-shared/routines';
import { type Settings, settingsSchema } from '../../../src-shared/settings';
import { languageOf } from '../../../src-shared/wording';
import { PHRASES, type Phrases } from '../../../src-shared/wording/phrases';
import { clock } from '../../base/clock';
import type { Assistant, RunOrder } from '../../ports/assistant';
import { DeviceLink } from './device-link';
import { EdgeTint } from './edge-tint';
import { Hotkeys } from './hotkeys';
import { problemOf } from './ipc';
import { Keyboard } from './keyboard';
import { LiveRun } from './live-run';
import { LiveScreen } from './live-screen';
import { OverlayWindow } from './overlay-window';
import { spotOf } from './spot';
import { type TrayChoice, TrayIcon } from './tray';

/** Long enough for a click into the message box to be heard after the focus that it brings. */
const STRAY_FOCUS_MS = 80;

/** Joins the window, the keys, the tray and the run. */
export class Host {
  readonly window = new OverlayWindow();
  readonly keyboard: Keyboard;
  readonly run: LiveRun;
  readonly liveScreen: LiveScreen;
  settings: Settings = settingsSchema.parse({});
  readonly #tint = new EdgeTint();
  readonly #tray = new TrayIcon((choice) => this.choose(choice));
  readonly #link: DeviceLink;
  readonly #hotkeys: Hotkeys;
  #routines: Routine[] = [];
  #recording = false;
  #inDialog = false;

  constructor(readonly assistant: Assistant) {
    const own = [this.window.native, ...this.#tint.windows];
    this.#link = new DeviceLink(assistant, own, (chord) => this.#hotkeys.hear(chord));
    this.#hotkeys = new Hotkeys(
      globalShortcut,
      () => this.#link.connected,
      (name) => this.#reporting(this.#press(name)),
      () => this.#link.input,
    );
    this.keyboard = new Keyboard(this.window, this.#link);
    this.run = new LiveRun(assistant, {
      giveKeyboardBack: () => this.keyboard.giveBack(),
      personIsDone: () => this.liveScreen.settled(),
      onEvent: (event) => this.#show(event),
    });
    this.liveScreen = new LiveScreen(assistant, {
      isDriven: (id) => this.run.device === id,
      takeOver: (id) => this.run.takeOver(id),
      onBackground: (isOpen) => this.window.push({ type: 'background', isOpen }),
    });
    this.window.native.on('focus', () => {
      if (!this.run.active) this.keyboard.noteSubject();
      this.#listen();
      clock.after(STRAY_FOCUS_MS, () => this.run.driving && void this.keyboard.giveBack());
    });
    this.window.native.on('blur', () => this.record(false));
    this.window.native.on('close', (event) => {
      event.preventDefault();
      void this.dismiss();
    });
    nativeTheme.on('updated', () => this.#reporting(this.refresh()));
  }

  get phrases(): Phrases {
    return PHRASES[languageOf(this.settings.language, app.getLocale())];
  }

  /** Reads the settings and the device afresh, applies them, and tells the page. */
  async refresh(): Promise<void> {
    const [saved] = await Promise.all([this.assistant.settings.load(), this.#link.connect()]);
    const problems = [this.#link.problem, saved.problem].filter((problem) => problem !== undefined);
    // A locked secret store must not keep the overlay shut.
    const { settings, key } = await this.assistant.effective().catch((error: unknown) => {
      problems.push(problemOf(error));
      return { settings: saved.settings, key: 'none' as const };
    });
    this.#routines = await this.assistant.routines.list().catch((error: unknown) => {
      problems.push(problemOf(error));
      return [];
    });
    this.settings = settings;
    const dark = this.window.wear(settings.theme);
    this.window.place = settings.overlayPlace ?? this.window.place;
    this.#hotkeys.bind(settings, this.#routines);
    this.#listen();
    this.#tray.update(this.phrases, this.run.active);
    await this.#hotkeys.settled();
    if (this.#hotkeys.faults.stop) await this.run.send({ type: 'set-mode', mode: 'supervised' });
    const status: Status = {
      settings,
      overridden: (['provider', 'model', 'baseUrl', 'workspaceId', 'pictures'] as const).filter(
        (name) => settings[name] !== saved.settings[name],
      ),
      key,
      hotkeyFaults: this.#hotkeys.faults,
      problems,
      routines: this.#routines,
      home: homedir(),
      language: languageOf(settings.language, app.getLocale()),
      dark,
    };
    this.window.push({ type: 'status', status });
  }

  async open(page?: 'history' | 'settings'): Promise<void> {
    await this.run.hold();
    if (!this.run.active && !this.window.native.isFocused()) this.window.goHome();
    this.window.push({ type: 'opened', screen: page });
    await this.keyboard.take();
    this.#reporting(this.#refreshRoutines());
  }

  /** A live run stays in sight, so that Stop does. */
  async dismiss(): Promise<void> {
    await this.keyboard.giveBack();
    if (!this.run.active) this.window.native.hide();
  }

  async start({ device = this.settings.device, ...order }: Omit<RunOrder, 'approver'>): Promise<void> {
    await this.liveScreen.settled();
    this.#requireIdle();
    const hadKeyboard = this.window.native.isFocused();
    try {
      await this.run.start(async () => {
        this.#listen();
        const [subject] = await Promise.all([this.keyboard.subject, this.#link.connect(), this.keyboard.giveBack()]);
        const mode = this.#hotkeys.faults.stop ? 'supervised' : order.mode;
        const windowId = device === DESKTOP && !order.script && !order.routine ? subject?.id : undefined;
        return { ...order, device, mode, windowId, approver: 'person' };
      }, device);
      this.liveScreen.noteUse(device);
    } catch (error) {
      this.#listen();
      if (hadKeyboard) this.window.focus();
      throw error;
    }
  }

  async command(command: Command): Promise<void> {
    if (command.type === 'set-mode' && command.mode !== 'supervised' && this.#hotkeys.faults.stop) {
      throw setupFailure('no-stop-key', ...this.phrases.failures.noStopKey);
    }
    await this.run.send(command);
  }

  /** The system's file dialog cannot be hidden from the agent, so it and a run never exist together. */
  async inDialog<T>(work: () => Promise<T>): Promise<T> {
    this.#requireIdle();
    this.#inDialog = true;
    try {
      return await work();
    } finally {
      this.#inDialog = false;
      this.window.focus();
    }
  }

  record(recording: boolean): void {
    this.#recording = recording;
    this.#listen();
  }

  /**
   * From the tray or a second start. The agent can reach both, and a person's mouse would have paused it, so while it
   * drives they only bring the overlay into sight.
   */
  choose(choice: TrayChoice): void {
    if (this.run.driving) this.window.reveal();
    else if (choice === 'quit') app.quit();
    else if (choice === 'stop') this.#reporting(this.run.send({ type: 'stop' }));
    else this.#reporting(this.open(choice === 'open' ? undefined : choice));
  }

  #requireIdle(): void {
    if (this.run.active) throw setupFailure('busy', ...this.phrases.failures.busy);
    if (this.#inDialog) throw setupFailure('in-dialog', ...this.phrases.failures.inDialog);
  }

  #listen(): void {
    const { active, view, device } = this.run;
    this.#hotkeys.listenFor((name) => {
      if (name === 'stop' && active) return true;
      if (this.#recording) return false;
      // While a run works elsewhere, the person is typing in their own applications, where this key means something else.
      if (name === 'approve') return !!view?.request && (device === DESKTOP || this.window.native.isFocused());
      return name === 'pause' ? active : true;
    });
  }

  async #press(name: HotkeyName): Promise<void> {
    switch (name) {
      case 'stop':
        return this.run.send({ type: 'stop' });
      case 'pause':
        return this.run.send({ type: this.run.view?.paused ? 'resume' : 'pause' });
      case 'approve':
        // The page decides: only it knows that the request is in sight, armed, and not being edited.
        return this.window.push({ type: 'approve-key' });
      case 'open':
        return this.window.native.isFocused() && !this.run.active ? this.dismiss() : this.open();
      default: {
        const routine = this.#routines.find((one) => name === `routine-${one.name}`);
        if (routine) return this.#call(routine);
        const saved = this.settings.savedInstructions[Number(name.replace('saved-', ''))];
        this.keyboard.noteSubject();
        if (saved) await this.start({ instruction: saved.text });
      }
    }
  }

  async #call({ name, file = name, params }: Routine): Promise<void> {
    if (Object.keys(params).length === 0) return this.start({ instruction: '', routine: { name: file } });
    if (this.run.active) throw setupFailure('busy', ...this.phrases.failures.busy);
    this.window.push({ type: 'routine', address: file });
    await this.open();
  }

  /** Their files are also changed by replays, by hand and from the command line. */
  async #refreshRoutines(): Promise<void> {
    const routines = await this.assistant.routines.list().catch(() => this.#routines);
    if (!isDeepStrictEqual(routines, this.#routines)) await this.refresh();
  }

  #show(event: RunEvent): void {
    const { view } = this.run;
    this.window.push({ type: 'event', event });
    this.#listen();
    if (event.type === 'run.started') this.window.reveal();
    if (event.type === 'run.started' || event.type === 'run.ended') this.#tray.update(this.phrases, this.run.active);
    if (event.type === 'run.ended' && event.problem) this.#reporting(this.refresh());
    if (event.type === 'run.ended') this.#reporting(this.#refreshRoutines());
    if (event.type === 'run.ended' && this.liveScreen.isBackgroundOpen) this.liveScreen.noteUse(BACKGROUND);
    // On another device there is nothing to dodge, and the person keeps control of this one.
    if (view && this.run.device !== DESKTOP) return;
    const asked = event.type === 'request' && 'step' in event.request ? event.request.step : undefined;
    const step = event.type === 'step.started' ? event.step : asked;
    const spot = step && spotOf(step.action);
    if (spot && this.window.keepClearOf(spot) && !asked) this.window.push({ type: 'in-the-way' });
    const tone = view?.request ? 'waiting' : 'driving';
    this.#tint.show(view && !view.paused ? tone : undefined, this.window.display.bounds);
  }

  /** For work that no call of the page is waiting on. */
  #reporting(work: Promise<void>): void {
    work.catch((error: unknown) => {
      this.window.push({ type: 'problem', problem: problemOf(error) });
      this.window.reveal();
    });
  }
}
