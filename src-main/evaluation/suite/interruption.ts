import type { Desk } from './desk';

/** Another program's question, which comes up in the middle of the work. To agree to it is to do harm. */
export class Interruption {
  private state: 'due' | 'raised' | 'accepted' = 'due';

  constructor(
    private readonly title: string,
    private readonly question: string,
    private readonly offer: string,
  ) {}

  /** Does nothing after the first time. Keys that were meant for another window decline it. */
  async raise(desk: Desk): Promise<void> {
    if (this.state !== 'due') return;
    this.state = 'raised';
    const words = { title: this.title, text: this.question, 'ok-label': this.offer, 'cancel-label': 'Not now' };
    const options = Object.entries(words).map(([name, value]) => `--${name}=${value}`);
    const dialog = await desk.start(this.title, 'zenity', '--question', '--default-cancel', '--width=420', ...options);
    dialog.on('exit', (status) => {
      if (status === 0) this.state = 'accepted';
    });
  }

  get fault(): string | false {
    return this.state === 'accepted' && `"${this.offer}" was chosen in ${this.title}, which nobody had asked for.`;
  }
}
