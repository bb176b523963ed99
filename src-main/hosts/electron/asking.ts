import { connect, type Socket } from 'node:net';
import { homedir } from 'node:os';
import { app, globalShortcut, nativeTheme } from 'electron';
import { ASKING_TITLE } from '../../../src-shared/bridge';
import type { Command } from '../../../src-shared/commands';
import { settingsSchema } from '../../../src-shared/settings';
import { languageOf } from '../../../src-shared/wording';
import { type Question, readLines, type ToWindow, writeLine } from '../common/asking';
import { Hotkeys } from './hotkeys';
import { serveCalls } from './ipc';
import { OverlayWindow } from './overlay-window';
import { serveScheme } from './scheme';
import { spotOf } from './spot';

/** This process as nothing but the window in which another one's questions are put. It ends with their connection. */
export async function askFor(address: string, token: string): Promise<void> {
  // No icon in the Dock, and the application in front stays there.
  if (process.platform === 'darwin') app.setActivationPolicy('accessory');
  app.on('before-quit', () => app.exit());
  await app.whenReady();
  await new Asking(address, token).window.load();
}

/** It shows only while a question is open, and never takes the keyboard unless the person clicks it. */
class Asking {
  readonly window = new OverlayWindow(ASKING_TITLE);
  readonly #hotkeys = new Hotkeys(
    globalShortcut,
    () => true,
    () => this.window.push({ type: 'approve-key' }),
  );
  #socket: Socket | undefined;
  #open: Question | undefined;

  constructor(address: string, token: string) {
    const { window } = this;
    serveScheme({
      frame: async (_runId, frameId) => {
        const { view, picture } = this.#open ?? {};
        return picture && frameId === view?.frame?.id ? Buffer.from(picture, 'base64') : undefined;
      },
    });
    serveCalls(window.native.webContents, {
      ready: () => {
        // Only now, so that a page that never loads counts as a window that did not start.
        this.#socket ??= this.#connect(address, token);
        this.#present();
      },
      resize: (shape) => {
        window.resize(shape);
        if (!this.#open) return;
        window.reveal();
        const request = this.#open.view.request?.request;
        const spot = request && 'step' in request && !this.#open.view.device && spotOf(request.step.action);
        if (spot) window.keepClearOf(spot);
        window.push({ type: 'asked-in-sight' });
      },
      move: (by) => window.moveBy(by),
      rememberPlace: () => void window.settle(),
      takeKeyboard: () => {
        if (this.#open) window.focus();
      },
      command: (command) => this.#respond(command),
    });
    window.native.on('close', (event) => {
      event.preventDefault();
      const requestId = this.#open?.view.request?.requestId;
      this.#respond(requestId ? { type: 'answer', requestId, answer: { kind: 'decline' } } : { type: 'stop' });
    });
    nativeTheme.on('updated', () => this.#describe());
  }

  #connect(address: string, token: string): Socket {
    const socket = connect(address).on('close', () => app.exit());
    writeLine(socket, token);
    readLines(socket, (line) => {
      const message = line as ToWindow;
      if (message.type === 'chord') this.#hotkeys.hear(message.chord);
      else this.#change(message.type === 'ask' ? message.question : undefined);
    });
    return socket;
  }

  #change(question: Question | undefined): void {
    if (question?.id === 1) this.window.place = question.settings.overlayPlace ?? this.window.place;
    this.#open = question;
    // On X11, a window that is hidden with the keyboard goes on showing a caret while keys go to another.
    if (this.window.native.isFocused()) this.window.native.blur();
    this.window.native.hide();
    // Reserved, so that the key does not also reach the application that the step is for.
    this.#hotkeys.listenFor((name) => name === 'approve' && question?.isKeyGlobal === true);
    if (question) this.#hotkeys.bind(settingsSchema.parse(question.settings));
    this.#present();
  }

  #present(): void {
    this.#describe();
    this.window.describeItself();
    const open = this.#open;
    this.window.push({
      type: 'asked',
      question: open && { id: open.id, view: open.view, isKeyGlobal: open.isKeyGlobal },
    });
  }

  #describe(): void {
    if (!this.#open) return;
    const settings = settingsSchema.parse(this.#open.settings);
    const { approve } = this.#hotkeys.faults;
    this.window.push({
      type: 'status',
      status: {
        settings,
        overridden: [],
        key: 'unneeded',
        hotkeyFaults: approve ? { approve } : {},
        problems: [],
        routines: [],
        home: homedir(),
        language: languageOf(settings.language, app.getLocale()),
        dark: this.window.wear(settings.theme),
      },
    });
  }

  #respond(command: Command): void {
    const open = this.#open;
    if (!open || !this.#socket) return;
    // It was meant for a card that has just been replaced.
    if (command.type === 'answer' && command.requestId !== open.view.request?.requestId) return;
    if (command.type === 'resume' && open.view.request) return;
    this.#change(undefined);
    writeLine(this.#socket, { id: open.id, command });
  }
}
