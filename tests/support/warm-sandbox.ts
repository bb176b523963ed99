import type { CallHandler, Sandbox } from '../../src-main/script/sandbox';
import { goOnAfter, standStillFor } from './fake-clock';

const idle: Sandbox[] = [];
let keeper: Sandbox | undefined;

/**
 * Starting a sandbox's thread costs more than a whole run on the desktop in memory. So each script borrows a real
 * sandbox that an earlier one has left, and gets a fresh context in it as usual.
 */
export function keptWarm(Real: typeof Sandbox): new () => Pick<Sandbox, 'run' | 'close'> {
  // V8 keeps the compiled engine while any thread has it, and a stop ends the thread that it reaches.
  keeper ??= new Real();
  return class {
    async run(...[body, before, handle, ...rest]: Parameters<Sandbox['run']>): ReturnType<Sandbox['run']> {
      const sandbox = idle.pop() ?? new Real();
      const answer: CallHandler = async (...call) => {
        goOnAfter(sandbox);
        const reply = await handle(...call);
        standStillFor(sandbox);
        return reply;
      };
      standStillFor(sandbox);
      try {
        return await sandbox.run(body, before, answer, ...rest);
      } finally {
        goOnAfter(sandbox);
        idle.push(sandbox);
      }
    }

    close(): void {}
  };
}
