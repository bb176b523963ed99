import { z } from 'zod';
import { belongsTo } from '../input/arrival';
import { starting } from '../input/starting';
import { defineVerb, nonEmpty } from '../verb';

export default defineVerb({
  name: 'launch',
  signature: '(app: string, options?: { restart?: boolean }): AppWindow',
  doc: 'Starts an installed application by name and waits for its window. `restart` closes and reopens one that is running without its accessibility tree, if the user agrees.',
  effects: [{ kind: 'changes', on: 'app' }],
  args: z.tuple([nonEmpty, z.strictObject({ restart: z.boolean().optional() }).optional()]),
  run(context, [written, { restart = false } = {}]) {
    const { sight, progress } = context;
    const { apps } = sight.device;
    return starting(context, restart ? 'restart' : 'launch', written, async (name) => {
      const app = await apps.find(name);
      const running = restart ? sight.allowed(await sight.stack()).find((window) => belongsTo(window, app)) : undefined;
      return { app, start: () => (running ? apps.restart(running, progress.signal) : apps.launch(app)) };
    });
  },
});
