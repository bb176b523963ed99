import { Menu, Tray } from 'electron';
import type { Phrases } from '../../../src-shared/wording/phrases';
import { iconPath } from './icons';

export type TrayChoice = 'open' | 'history' | 'settings' | 'stop' | 'quit';

export class TrayIcon {
  readonly #tray = new Tray(iconPath('tray'));

  constructor(private readonly choose: (choice: TrayChoice) => void) {
    this.#tray.setToolTip('OSCAR');
    this.#tray.on('click', () => choose('open'));
  }

  update({ commands }: Phrases, running: boolean): void {
    const choices: TrayChoice[] = ['open', running ? 'stop' : 'history', 'settings', 'quit'];
    const items = choices.map((choice) => ({ label: commands[choice], click: () => this.choose(choice) }));
    this.#tray.setContextMenu(Menu.buildFromTemplate(items));
  }
}
