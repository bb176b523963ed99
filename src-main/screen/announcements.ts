import type { AppWindow } from '../ports/device';
import { type Control, descendants, pageOf } from './control';

const KEPT = 3;

/** What one look at a window showed of its own accord. */
export interface Glance {
  window: AppWindow;
  messages: string[];
  /** It is a dialog, or has one drawn in it. */
  hasDialog: boolean;
}

/** Keeps the latest alerts and status messages, which a script may leave behind before anybody has read them. */
export class Announcements {
  listener?: (glance: Glance) => void;
  private readonly heard: string[] = [];

  /** Given the controls of one window. */
  note(controls: readonly Control[]): void {
    // An application's own status bar is no news.
    const isMessage = (one: Control): boolean =>
      one.role === 'alert' || (one.role === 'status' && pageOf(one) !== undefined);
    const wordsOf = (message: Control): string =>
      [...new Set([message, ...descendants(message)].map(({ name }) => name).filter(Boolean))].join(' ');
    const messages = [...new Set(controls.filter(isMessage).map(wordsOf).filter(Boolean))];
    for (const text of messages) if (!this.heard.includes(text) && this.heard.push(text) > KEPT) this.heard.shift();
    const [root] = controls;
    const hasDialog = controls.some(({ role }) => role === 'dialog' || role === 'alertdialog');
    if (root) this.listener?.({ window: root.window, messages, hasDialog });
  }

  /** Those since the last call, oldest first. */
  take(): string[] {
    return this.heard.splice(0);
  }
}
