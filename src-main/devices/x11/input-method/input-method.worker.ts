import { clock } from '../../../base/clock';
import { createQueue } from '../../../base/disk';
import { serveProcess } from '../../../base/worker-calls';
import { AFTER_INPUT, Processes } from '../../freedesktop/processes';
import { readSession } from '../../freedesktop/session';
import { Connection } from '../connection';
import { caughtUp } from '../ping';
import { focusLineage, lineage, processOf } from '../queries';
import { type Buses, findFramework, type Framework, relaysOf } from './framework';

const FOCUS_POLL_MS = 50;

interface Aside {
  framework: Framework;
  focus: number[];
  putBack: () => Promise<void>;
}

export interface InputMethodCalls {
  /** Whether keys now get through as they are. `focus` is the focused window and its ancestors. */
  setAside(buses: Buses, focus: number[]): Promise<boolean>;
  putBack(): Promise<void>;
}

serveProcess<InputMethodCalls>(async () => {
  const x = await Connection.open(readSession(process.env).display);
  x.lost.addEventListener('abort', () => process.exit());
  x.listenToRoot();
  const processes = new Processes();
  let aside: Aside | undefined;
  /** Windows that lost the keyboard before their input method was put back. */
  const owed = new Set<Aside>();
  const inTurn = createQueue();

  /** Keys that are still on their way would be composed, and a change of focus on its way would misplace the switch. */
  const rested = async (framework: Framework, focus: number[]): Promise<void> => {
    await caughtUp(x, focus);
    const owners = [...(await relaysOf(x, framework)), await processOf(x, focus[0] ?? x.root)].filter(
      (one) => one !== undefined,
    );
    const pids = owners.flatMap((one) => processes.familyOf(one));
    await processes.idle(pids, AFTER_INPUT, () => x.sync());
  };

  const setAside = async (buses: Buses, focus: number[]): Promise<boolean> => {
    const framework = await findFramework(buses);
    if (!framework) return false;
    aside = { framework, focus, putBack: async () => {} };
    if (!(await framework.isComposing())) return true;
    aside.putBack = await framework.setAside();
    return !(await framework.isComposing());
  };

  const isInReach = async ({ framework, focus }: Aside): Promise<boolean> =>
    !framework.isPerWindow || (await focusLineage(x)).at(-1) === focus.at(-1);

  const settle = async (one: Aside): Promise<void> => {
    const { framework, focus } = one;
    // The keyboard may move on during the rest.
    const isReady = (await isInReach(one)) && (await rested(framework, focus).then(() => isInReach(one)));
    if (!isReady && (await lineage(x, focus[0] ?? 0)).length > 0) return;
    owed.delete(one);
    try {
      if (isReady) await one.putBack();
    } finally {
      framework.close();
    }
  };

  const settleAll = async (): Promise<void> => {
    if (!aside) await Promise.allSettled([...owed].map(settle));
  };
  const putBack = (): Promise<void> => {
    if (aside) owed.add(aside);
    aside = undefined;
    return settleAll();
  };
  const keepSettling = async (): Promise<void> => {
    while (owed.size > 0) await clock.sleep(FOCUS_POLL_MS).then(() => inTurn(settleAll));
  };
  let settling = Promise.resolve();
  const finish = async (): Promise<void> => {
    await inTurn(putBack);
    settling = settling.then(keepSettling);
  };

  return {
    setAside: (buses, focus) => inTurn(() => setAside(buses, focus)),
    putBack: finish,
    orphaned: () =>
      void finish()
        .then(() => settling)
        .finally(() => process.exit()),
  };
});
