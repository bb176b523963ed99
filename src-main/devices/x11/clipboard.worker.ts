import type { Property } from 'x11';
import { clock } from '../../base/clock';
import { readSession } from '../freedesktop/session';
import { serve } from './child';
import type { KeeperRequest } from './clipboard';
import { type AtomName, Connection } from './connection';
import { PasteWatch } from './paste-watch';
import { Selection } from './selection';
import type { Content } from './selection-transfer';

const IDLE_CHECK_MS = 500;

serve<KeeperRequest>(async () => {
  const x = await Connection.open(readSession(process.env).display);
  x.lost.addEventListener('abort', () => process.exit());
  x.listenToRoot();
  const [clipboard, primary] = [new Selection(x, x.atoms.CLIPBOARD), new Selection(x, x.atoms.PRIMARY)];
  const both = [clipboard, primary];
  const isNeeded = (): boolean => both.some((selection) => selection.isNeeded);
  let watch: PasteWatch | undefined;
  let turn: Promise<unknown> = Promise.resolve();

  const change = async (request: Exclude<KeeperRequest, { kind: 'await' }>): Promise<boolean> => {
    if (request.kind === 'lend') {
      watch = new PasteWatch(x, request.focus);
      for (const selection of request.withPrimary ? both : [clipboard]) {
        await selection.lend(contentOf(x, request.text), request.focus[0] ?? x.root, watch);
      }
    } else if (request.kind === 'end') {
      for (const selection of both) selection.end(!request.wasAsked ? 'unused' : watch?.isFetched ? 'taken' : 'void');
      watch?.end();
      watch = undefined;
    } else {
      for (const selection of both) selection.settle();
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
    answer: async (request) => (request.kind === 'await' ? watch?.finished() : inTurn(request)),
    orphaned() {
      void Promise.allSettled([inTurn({ kind: 'end', wasAsked: true })]).then(() =>
        clock.every(IDLE_CHECK_MS, () => isNeeded() || process.exit()),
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
