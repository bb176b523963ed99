import { type Control, descendants, pageOf, shorten } from './control';

const KEPT = 3;

/** Keeps the latest alerts and status messages, which a script may leave behind before anybody has read them. */
export class Announcements {
  private readonly heard: string[] = [];

  note(controls: readonly Control[]): void {
    // An application's own status bar is no news.
    const isMessage = (one: Control): boolean =>
      one.role === 'alert' || (one.role === 'status' && pageOf(one) !== undefined);
    for (const message of controls.filter(isMessage)) {
      const words = [message, ...descendants(message)].map(({ name }) => name).filter(Boolean);
      const text = shorten([...new Set(words)].join(' '), 300);
      if (text === '' || this.heard.includes(text)) continue;
      if (this.heard.push(text) > KEPT) this.heard.shift();
    }
  }

  /** Those since the last call, oldest first. */
  take(): string[] {
    return this.heard.splice(0);
  }
}
