import { afterAll, beforeAll } from 'vitest';
import { deviceContract } from '../../support/contract';
import { PAD, padWindows } from '../../support/windows/pad';
import { connectUnderWine } from '../../support/windows/remote';
import { onWindows, startWine, type Wine } from '../../support/windows/wine';
import type { AppWindow } from '../../../src-main/ports/device';

let wine: Wine;
beforeAll(async () => void (wine = await startWine()), 300_000);
afterAll(() => wine?.stop());

const isNotepad = ({ app, kind }: AppWindow) => app === 'notepad' && kind === 'normal';

deviceContract(
  "Windows under Wine, on Wine's Notepad",
  async () => {
    const { device, probes } = await connectUnderWine(wine);
    void wine.start(['notepad']);
    const notepad = async () => (await device.screen.windows()).find(isNotepad)!.id;
    return {
      device,
      isWindow: isNotepad,
      field: { text: async () => probes.notepadText(await notepad()) },
      stop: () => device.close(),
    };
  },
  ['button', 'swatch', 'presses', 'scrolls', 'other', 'app'],
);

deviceContract('Windows under Wine, on a window of classic controls', async () => {
  const { device } = await connectUnderWine(wine);
  const { stage } = padWindows(
    wine.desktop.home,
    (report, title) => void wine.runNode(PAD, [onWindows(report), title]),
  );
  await wine.addShortcut('Tools/Mine Sweeper', 'C:\\windows\\system32\\winemine.exe');
  return {
    ...stage,
    device,
    app: { name: 'mine sweeper', isWindow: ({ app }) => app === 'winemine' },
    stop: () => device.close(),
  };
});
