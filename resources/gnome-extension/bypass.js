import GLib from 'gi://GLib';

/** How long after a gesture one of its keys may still be on its way. */
const LINGER_MS = 500;

/**
 * Takes keys past IBus while OSCAR sends them. The shell hands it every key, also with no input method chosen, and gives
 * the key the modifiers that are down when it comes back. By then Shift or Ctrl has often been let go.
 */
export class Bypass {
  constructor(inputMethod, inputSources) {
    this.inputMethod = inputMethod;
    this.inputSources = inputSources;
    this.isOpen = false;
    this.timer = 0;
  }

  open() {
    this.stopTimer();
    this.isOpen = true;
    // Without a source, the shell's filter lets a key through at once.
    this.inputMethod._currentSource = null;
  }

  closeSoon() {
    if (!this.isOpen || this.timer) return;
    this.timer = GLib.timeout_add(GLib.PRIORITY_LOW, LINGER_MS, () => {
      this.timer = 0;
      this.close();
      return GLib.SOURCE_REMOVE;
    });
  }

  close() {
    this.stopTimer();
    if (this.isOpen) this.inputMethod._currentSource = this.inputSources.currentSource;
    this.isOpen = false;
  }

  stopTimer() {
    if (this.timer) GLib.source_remove(this.timer);
    this.timer = 0;
  }
}
