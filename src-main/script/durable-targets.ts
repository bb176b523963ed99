import { isScriptFailure } from '../../src-shared/failure';
import type { Point } from '../../src-shared/geometry';
import type { Meaning } from '../../src-shared/trace';
import { ancestors, type Control, descendants, isOperable, isSheetCell, rowOf } from '../screen/control';
import { nearness } from '../screen/query';
import type { Sight } from '../screen/sight';
import { targetCount } from './api';
import type { Front } from './front';
import { narrowed } from './ranking';
import type { Search } from './search';
import type { Query } from './target';

/** More than these are computed by the script, and could not be written as queries anyway. */
const MAX_PER_SCRIPT = 100;
const MAX_NEIGHBOURS = 4;

type Durable = Meaning['query'];

/** Finds out what each mark id and point means while the screen can still tell, so that the run can become a routine. */
export class DurableTargets {
  private readonly ofMarks = new Map<number, Durable>();
  /** How the points that came from at() were written, by their place on the screen. */
  private readonly pictured = new Map<string, string>();
  private readonly toldOfChecks = new Set<string>();
  private readonly toldOfScript = new Set<string>();

  constructor(
    private readonly sight: Sight,
    private readonly search: Search,
    private readonly front: Front,
    private readonly tell?: (meaning: Meaning) => void,
  ) {}

  newScript(): void {
    this.toldOfScript.clear();
    this.pictured.clear();
  }

  noteAt(args: unknown[], { x, y }: Point): void {
    if (this.pictured.size < MAX_PER_SCRIPT) this.pictured.set(`${x},${y}`, `at(${args.join()})`);
  }

  /** Before a call. `statement` is missing in a check. */
  async note(name: string, args: unknown[], statement: number | undefined, signal: AbortSignal): Promise<void> {
    if (!this.tell) return;
    const told = statement === undefined ? this.toldOfChecks : this.toldOfScript;
    const count = targetCount(name);
    for (const target of args.flatMap((value, index) => fixedIn(value, index < count))) {
      const place = typeof target === 'number' ? undefined : `${target.x},${target.y}`;
      const written = place === undefined ? JSON.stringify(target) : (this.pictured.get(place) ?? `point(${place})`);
      const key = `${statement} ${written}`;
      if (told.has(key) || told.size >= MAX_PER_SCRIPT) continue;
      const meant = await this.meaningOf(target, signal).catch((error: unknown) => {
        // The call itself is about to say what is wrong with its target.
        if (!isScriptFailure(error)) throw error;
      });
      if (!meant) continue;
      told.add(key);
      this.tell({ written, statement, ...meant });
    }
  }

  /** The plainest query that finds this control and no other. */
  async queryOf(control: Control, signal: AbortSignal, isNamed = true): Promise<Durable> {
    const { window, parent, role, name, value, source } = control;
    if (!parent) return { window: window.kind === 'dialog' ? window.title : window.app };
    const isInFront = this.front.includes(window, await this.sight.stack());
    const plain: Durable = {
      role: source === 'tree' ? role : undefined,
      // A combo box without a label is called by what it happens to show.
      name: isNamed && name !== '' && !(role === 'combobox' && name === value) ? name : undefined,
      // A title names the document, which will be another.
      window: isInFront ? undefined : window.app,
    };
    const heading = headingOf(control);
    const beside = (near: string): Durable => ({ ...plain, near });
    // A list that has one row today has more tomorrow.
    const candidates = [...(heading ? [beside(heading)] : []), plain, ...neighboursOf(control).map(beside)];
    for (const candidate of candidates) {
      const found = narrowed(await this.search.once(asQuery(candidate), 'showing', signal), 'point');
      if (found.length === 1 && found[0]?.key === control.key) return candidate;
    }
    const nth = (await this.search.once(asQuery(plain), 'all', signal)).controls.findIndex(
      ({ key }) => key === control.key,
    );
    return nth < 0 ? plain : { ...plain, nth };
  }

  private async meaningOf(
    target: number | Point,
    signal: AbortSignal,
  ): Promise<Pick<Meaning, 'query' | 'offset'> | undefined> {
    const known = typeof target === 'number' ? this.ofMarks.get(target) : undefined;
    if (known) return { query: known };
    const [control] = (await this.search.once(target, 'showing', signal)).controls;
    if (!control) return undefined;
    if (typeof target === 'number' || isOneThing(control)) {
      const query = await this.queryOf(control, signal);
      if (typeof target === 'number') this.ofMarks.set(target, query);
      return { query };
    }
    const { x, y } = control.visible ?? control.bounds;
    const query = await this.queryOf(control, signal, control.role !== 'document');
    return { query, offset: { x: target.x - x, y: target.y - y } };
  }
}

function asQuery({ near, ...rest }: Durable): Query {
  const query = Object.fromEntries(Object.entries(rest).filter(([, value]) => value !== undefined));
  return near === undefined ? query : { ...query, near: { name: near } };
}

/** The mark ids and points in an argument. An element that the script has found is neither. */
function fixedIn(value: unknown, isTarget: boolean): (number | Point)[] {
  if (typeof value === 'number') return isTarget ? [value] : [];
  if (Array.isArray(value)) return isTarget ? value.flatMap((one) => fixedIn(one, true)) : [];
  if (typeof value !== 'object' || value === null) return [];
  const { x, y, into, near } = value as Record<string, unknown>;
  if (isTarget && typeof x === 'number' && typeof y === 'number') return [{ x: Math.round(x), y: Math.round(y) }];
  return [...fixedIn(into, true), ...fixedIn(near, true)];
}

/** Whether a click anywhere on it does the same. */
function isOneThing(control: Control): boolean {
  if (/^(canvas|slider|scrollbar|generic|group|img)$/.test(control.role)) return control.source === 'pixels';
  return isOperable(control) || /^(text|heading|listitem)$/.test(control.role);
}

/** What the row that holds a control is about, unless the control itself says that. */
function headingOf(control: Control): string | undefined {
  const row = isSheetCell(control) ? undefined : rowOf(control);
  const heading = row && descendants(row).find(({ name }) => name !== '')?.name;
  return heading === control.name ? undefined : heading;
}

function neighboursOf(control: Control): string[] {
  const root = ancestors(control).at(-1);
  return (root ? descendants(root) : [])
    .filter(({ name, presence, children }) => name !== '' && presence === 'visible' && children.length === 0)
    .filter(({ name }) => name !== control.name && name.length <= 60)
    .map((one) => ({ name: one.name, distance: nearness(control, one) }))
    .sort((a, b) => a.distance - b.distance)
    .slice(0, MAX_NEIGHBOURS)
    .map(({ name }) => name);
}
