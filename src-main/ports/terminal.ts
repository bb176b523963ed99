import type { RunEvent } from '../../src-shared/events';

export type Style = 'dim' | 'bold' | 'red' | 'green' | 'yellow';

export interface Terminal {
  /** The result of the command. */
  print(text: string): void;
  printJson(value: unknown): void;
  /** Progress. */
  say(text: string, style?: Style): void;
  showRun(event: RunEvent): void;
  /** Until what it returns is called, Ctrl+C and its like call `stop` and do not end the process. */
  onStop(stop: () => void): () => void;
}
