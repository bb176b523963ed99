import { fileURLToPath } from 'node:url';
import { z } from 'zod';
import { scriptFailure } from '../../../src-shared/failure';
import { absolute } from '../../base/paths';
import { quote } from '../../screen/control';
import { checkNotRemote } from '../files';
import { starting } from '../input/starting';
import { LOCAL_DISK } from '../local-disk';
import { defineVerb, nonEmpty } from '../verb';

export default defineVerb({
  name: 'open',
  signature: '(pathOrUrl: string, options?: { with?: string }): AppWindow',
  doc: 'Opens a file, folder or address in its usual application, or the one named, and waits for the window.',
  effects: [{ kind: 'changes', on: 'app' }],
  args: z.tuple([nonEmpty, z.strictObject({ with: nonEmpty.optional() }).optional()]),
  run(context, [written, options = {}]) {
    const { apps, platform, disk = LOCAL_DISK } = context.sight.device;
    return starting(context, 'open', written, async (text) => {
      const isAddress = /^[a-z][a-z\d+.-]+:/i.test(text) && !text.startsWith('file:');
      const location = isAddress
        ? text
        : absolute(text.startsWith('file:') ? fileURLToPath(text) : text, platform.home);
      checkNotRemote(location, platform.home);
      if (!isAddress && !(await disk.inspect(location)).facts) {
        throw scriptFailure(
          'not-found',
          `There is no file ${quote(location, 300)}.`,
          'Look for it with files.list; an address begins with https://.',
        );
      }
      const app = await (options.with === undefined ? apps.handlerOf(location) : apps.find(options.with));
      // A terminal might run what it is given.
      if (app.isTerminal)
        throw scriptFailure('bad-arguments', `Nothing can be opened with ${app.name}.`, 'Use launch().');
      return {
        app,
        opened: isAddress ? { address: location } : { file: location },
        isChosen: options.with !== undefined,
        start: () => apps.launch(app, location),
      };
    });
  },
});
