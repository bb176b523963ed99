import { Failure } from '../../../src-shared/failure';
import type { AppWindow, Tree, TreeNode, Trees } from '../../ports/device';
import type { Accessible } from './accessible';
import { describe } from './description';
import { Budget, ifUnanswered, Unanswered } from './peer';
import { place } from './placement';
import { property, ROOT } from './protocol';
import type { Registry } from './registry';
import { matchToplevel, toplevelsOf, wake } from './toplevels';
import { Walk } from './walk';

/** Leaves room to assemble the answer within the promised two seconds. */
const BUDGET_MS = 1700;
const SCROLL_ANYWHERE = 6;

export class AtspiTrees implements Trees {
  constructor(private readonly registry: Registry) {}

  read(window: AppWindow, popups: readonly AppWindow[], extent: 'showing' | 'all', signal: AbortSignal): Promise<Tree> {
    return Budget.spend(BUDGET_MS, signal, async (budget): Promise<Tree> => {
      try {
        const { apps, sure } = await this.registry.ownersOf(budget, window.pid);
        const toplevels = (await Promise.all(apps.map((app) => toplevelsOf(budget, app)))).flat();
        const top = await matchToplevel(budget, toplevels, window, sure);
        if (!top) return { absent: 'off', omissions: [] };
        const { app } = top.object;
        if (app.toolkit === 'chromium') await wake(budget, [app.object(ROOT), top.object]);
        const walk = new Walk(budget, popups, extent);
        const root = await walk.visit(top.object, { placement: top.placement, setting: 'plain', clip: window.bounds });
        return root ? { root, omissions: [...walk.omissions] } : { absent: 'off', omissions: [] };
      } catch (error) {
        ifUnanswered(error);
        return { absent: 'frozen', omissions: [`${window.app} does not answer, so its controls are not listed.`] };
      }
    });
  }

  refresh(key: string): Promise<TreeNode | undefined> {
    return this.use(key, undefined, async (budget, object) => {
      object.forget();
      if ((await object.states(budget)).has('defunct')) return undefined;
      const bounds = place({ scale: 1, x: 0, y: 0 }, await object.extents(budget));
      return { key, ...(await describe(budget, object, 'plain')), bounds, children: [] };
    });
  }

  async text(key: string, signal: AbortSignal): Promise<string> {
    const text = await this.use(key, signal, async (budget, object) => {
      object.forget();
      return (await object.offers(budget, 'Text')) ? object.text(budget, 1e6) : object.name(budget);
    });
    return text ?? '';
  }

  async cell(tableKey: string, row: number, column: number): Promise<TreeNode | undefined> {
    const cell = await this.use(tableKey, undefined, (budget, table) => table.cell(budget, row, column));
    return cell && this.refresh(cell.key);
  }

  async reveal(key: string): Promise<boolean> {
    const done = await this.use(key, undefined, (budget, object) =>
      object.call(budget, 'Component', 'ScrollTo', 'u', [SCROLL_ANYWHERE]),
    );
    return done === true;
  }

  async focus(key: string): Promise<boolean> {
    return (await this.use(key, undefined, (budget, object) => object.call(budget, 'Component', 'GrabFocus'))) === true;
  }

  async setValue(key: string, value: number): Promise<boolean> {
    const reply = await this.use(key, undefined, (budget, object) =>
      object.app.peer.call(budget, property(object.path, 'Value', 'CurrentValue', ['d', value])),
    );
    return reply !== undefined;
  }

  onChange(listener: () => void): () => void {
    this.registry.listeners.add(listener);
    return () => this.registry.listeners.delete(listener);
  }

  async close(): Promise<void> {
    this.registry.close();
  }

  private async use<T>(
    key: string,
    signal: AbortSignal | undefined,
    job: (budget: Budget, object: Accessible) => Promise<T>,
  ): Promise<T | undefined> {
    const [, name = '', path = ''] = /^([^/]+)(\/[\w/]+)/.exec(key) ?? [];
    const object = this.registry.application(name)?.object(path);
    if (!object) return undefined;
    try {
      return await Budget.spend(BUDGET_MS, signal, (budget) => job(budget, object));
    } catch (error) {
      if (!(error instanceof Unanswered)) throw error;
      throw new Failure('script', 'app-frozen', 'The application does not answer.', 'Wait for it, then try again.');
    }
  }
}
