import { z } from 'zod';
import { scriptFailure } from '../../../src-shared/failure';
import type { AppWindow } from '../../ports/device';
import { blocked } from '../../screen/blocklist';
import { quote } from '../../screen/control';
import { Outside } from '../../screen/places/outside';
import { infoOf, inFront } from '../input/starting';
import { FIND_TIMEOUT_MS } from '../locator';
import { defineVerb, nonEmpty } from '../verb';

export default defineVerb({
  name: 'focus',
  signature: '(windowTitle: string): AppWindow',
  doc: 'Brings a window to the front, by title or application.',
  effects: [{ kind: 'moves', on: 'window' }],
  args: z.tuple([nonEmpty]),
  async run(context, [written]) {
    const { sight, front, gate, progress, until, settle } = context;
    let raised: AppWindow | undefined;
    await context.step(async ({ text: title = written }) => {
      let windows: AppWindow[] = [];
      const window = await until(FIND_TIMEOUT_MS, async () => {
        if (sight.blocklist.hasName(title)) throw blocked(title);
        windows = sight.allowed(await sight.stack());
        return front.named(windows, sight.redactor.restored(title))[0];
      });
      if (!window) {
        const titles = windows.map((one) => quote(one.title)).join(', ');
        throw scriptFailure(
          'not-found',
          `There is no window ${quote(title)}.`,
          titles ? `The open windows are ${titles}.` : 'No window is open.',
        );
      }
      if (window.outside) throw new Outside(window.outside, window.app);
      return {
        action: { verb: 'focus', text: window.title },
        app: window.app,
        act: async () => {
          await sight.device.screen.activate(window.id, progress.signal);
          await front.bind(window, title);
          front.set(window, gate.holds);
          await settle(35, 400);
          raised = { ...window, state: 'focused' };
          return inFront(window);
        },
      };
    });
    return raised && infoOf(raised);
  },
});
