import type { Property } from 'x11';
import { serve } from './child';
import type { KeeperRequest } from './clipboard';
import { type AtomName, Connection } from './connection';
import { Selection } from './selection';
import type { Content } from './selection-transfer';

const FETCH_MS = 8000;
const IDLE_CHECK_MS = 500;

serve<KeeperRequest>(async () => {
  const x = await Connection.open(process.env);
  x.lost.addEventListener('abort', () => process.exit());
  const [clipboard, primary] = [new Selection(x, x.atoms.CLIPBOARD), new Selection(x, x.atoms.PRIMARY)];
  const both = [clipboard, primary];
  const isNeeded = (): boolean => both.some((selection) => selection.isNeeded);
  let isFetched = false;
  let onFetch = (): void => {};
  let turn: Promise<unknown> = Promise.resolve();

  const change = async (request: Exclude<KeeperRequest, { kind: 'await' }>): Promise<boolean> => {
    if (request.kind === 'lend') {
      isFetched = false;
      for (const selection of request.withPrimary ? both : [clipboard]) {
        await selection.lend(contentOf(x, request.text), request.borrower, () => {
          isFetched = true;
          onFetch();
        });
      }
    }
    for (const selection of both) {
      if (request.kind === 'end') selection.end(!request.wasAsked ? 'unused' : isFetched ? 'taken' : 'void');
      if (request.kind === 'settle') selection.settle();
    }
    await x.sync();
    return isNeeded();
  };
  const inTurn: typeof change = (request) => {
    const done = turn.then(() => change(request));
    turn = done.catch(() => {});
    return done;
  };

  return {
    async answer(request) {
      if (request.kind !== 'await') return inTurn(request);
      if (isFetched) return true;
      return new Promise((resolve) => {
        onFetch = () => resolve(true);
        setTimeout(resolve, FETCH_MS, false);
      });
    },
    orphaned() {
      void inTurn({ kind: 'end', wasAsked: true }).then(() =>
        setInterval(() => isNeeded() || process.exit(), IDLE_CHECK_MS),
      );
    },
  };
});

function contentOf({ atoms }: Connection, text: string): Content {
  const entry = (target: AtomName, value: string): [number, Property] => [
    atoms[target],
    { type: atoms[target === 'TEXT' ? 'STRING' : target], format: 8, data: Buffer.from(value) },
  ];
  // The older targets are not UTF-8, and would garble anything but ASCII.
  const older: AtomName[] = Buffer.byteLength(text) === text.length ? ['STRING', 'TEXT', 'text/plain'] : [];
  const targets: AtomName[] = ['UTF8_STRING', 'text/plain;charset=utf-8', ...older];
  return new Map([...targets.map((target) => entry(target, text)), entry('x-kde-passwordManagerHint', 'secret')]);
}
