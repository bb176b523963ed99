import { type Failure, scriptFailure } from '../../../src-shared/failure';
import { brokenOff, isDone } from '../../ports/journal';
import type { Check, Judgement } from '../checks/check';
import type { Watch } from '../checks/watch';
import type { Watching } from '../checks/watching';
import type { Reporter } from '../reporter';
import { type Claim, Claims } from './claims';
import type { Item, ItemJournal } from './journal';
import { digestOfCode, type Work, wordsOf } from './work';

const LOOK_WHERE_STORED =
  'Go to where the application lists what it has stored, and give each() a check that looks there for the very item.';

/** What `each` needs of the script that it is in. */
export interface LoopHost {
  reporter: Reporter;
  watching: Watching;
  /** Digests of the bodies of the script's loops. */
  bodies: string[];
  screen(): Promise<string>;
  /** With `isDecoy`, for an item like this one that does not exist. */
  checkOf(loop: number, index: number, isDecoy: boolean): Check;
  valuesOf(loop: number, names: string[]): Promise<unknown>;
}

/** What the check saw that settled an item. */
type Seen = { observed: string };

interface Loop {
  id: number;
  work: Work;
  position: number;
  claims: Claim[];
  skipped: number;
  /** The item that it has come to. */
  current?: Item;
  running?: { unit: Item; watch?: Watch; unwatch?(): void; seen?: Seen };
}

function cannotTell(why: string): Failure {
  return scriptFailure(
    'unknown-item',
    `Input was sent for it, so it may or may not have been stored, and ${why}.`,
    `${LOOK_WHERE_STORED} If there is no such place, settle this item outside each(), asking the user if need be, and leave it out of the list.`,
  );
}

function mayRepeat(why: string): Failure {
  return scriptFailure(
    'unknown-item',
    `An earlier loop has already worked on it, and ${why} whether this would repeat that.`,
    `Give each() a check that looks for the very item, or leave out the items that are done. If it is certain that this work is still to do, use a plain loop.`,
  );
}

/** The host's half of `each`, for one script. The other half is in the sandbox's prelude. */
export class Each {
  /** How many items were left out, as they had been done before. */
  skipped = 0;
  /** Why the checks of some items, after which the loop went on, showed nothing. */
  readonly doubts: string[] = [];
  readonly wholeTexts = new Set<string>();
  private readonly claims: Claims;
  private readonly loops = new Map<number, Loop>();

  constructor(
    private readonly journal: ItemJournal,
    private readonly subtaskId: number,
    private readonly host: LoopHost,
  ) {
    this.claims = new Claims(journal);
  }

  /** The calls that the prelude makes. */
  async answer(name: string, [id, first, second]: unknown[]): Promise<unknown> {
    if (name === '$loop') return this.open(Number(id), String(first), typeof second === 'string' ? second : undefined);
    const loop = this.loops.get(Number(id));
    if (!loop) throw scriptFailure('bad-arguments', `There is no call ${name}.`);
    if (name === '$items') return this.claim(loop, first as [key: unknown, item: unknown][]);
    if (name === '$begin') return this.begin(loop, Number(first));
    if (name === '$end') return this.end(loop, Number(first));
    if (name === '$done') return this.finish(loop);
    this.loops.delete(loop.id);
    this.claims.rewind(loop.position, loop.work);
    if (loop.running) await this.abandon(loop, await this.host.screen());
    return loop.current && JSON.stringify(loop.current.label);
  }

  /** For a script that was ended in the middle of an item. The screen had no part in that, so its check may yet tell. */
  async close(): Promise<void> {
    for (const loop of this.loops.values()) await this.abandon(loop);
  }

  private async open(id: number, body: string, check: string | undefined): Promise<void> {
    const work: Work = {
      body: digestOfCode(body),
      check: check && digestOfCode(check),
      words: await wordsOf(body, (names) => this.host.valuesOf(id, names)),
      beside: this.host.bodies,
      state: 'open',
    };
    this.loops.set(id, { id, work, position: this.claims.position, claims: [], skipped: 0 });
  }

  private claim(loop: Loop, items: readonly [key: unknown, item: unknown][]): void {
    const within = [...this.loops.values()].flatMap(({ running }) => running?.unit ?? []);
    for (const [key, item] of items) loop.claims.push(this.claims.claim(loop.work, key, item, within));
  }

  /** Whether the item's body is to run. */
  private async begin(loop: Loop, index: number): Promise<boolean> {
    const claim = loop.claims[index];
    if (!claim) return false;
    const { unit } = claim;
    unit.subtaskId = this.subtaskId;
    loop.current = unit;
    const todo = await this.todo(loop, index, claim);
    if (typeof todo === 'object') await this.mark(loop, unit, 'passed', { alreadyHeld: false }, todo);
    if (todo === 'skip') this.skipped++;
    if (todo !== 'run') return (loop.skipped++, false);

    const check = loop.work.check === undefined ? undefined : this.host.checkOf(loop.id, index, false);
    const { watch, first } = (await check?.watch()) ?? {};
    if (first?.doubt === 'broke') throw checkBroke();
    const unwatch = check && watch && this.host.watching.add({ check, watch });
    loop.running = { unit, watch, unwatch };
    await this.mark(loop, unit, 'started', { hasChanged: false, alreadyHeld: watch?.hasStopped === false });
    return true;
  }

  /** What a check saw stands for an item that it found there. */
  private async todo(loop: Loop, index: number, { unit, kinship, rival }: Claim): Promise<'run' | 'skip' | Seen> {
    const { check } = loop.work;
    if (unit.status === 'unknown') return this.afterUnknown(loop, index, unit);
    if (!isDone(unit) && (!rival || rival.status === 'failed')) return 'run';
    if (!rival && (check === undefined || check === unit.check)) return 'skip';
    if (check === undefined) throw mayRepeat('there is no check to tell');
    // A new check of the same work is asked only where the old result is in question.
    const isInQuestion = rival !== undefined || unit.isClosed === true || kinship === 'successor';
    if (!isInQuestion && unit.status === 'passed') return 'skip';
    const found = await this.lookFor(loop, index, false);
    if (found.is === 'there') return found;
    if (!isInQuestion) return 'skip';
    // A message tells only of the latest item, so a check that finds two of them looks where they are kept.
    const isAbsent =
      found.is === 'absent' &&
      kinship !== 'successor' &&
      (kinship === 'unclear' || (await this.findsOthers(loop, index, 2)));
    if (isAbsent) return 'run';
    throw mayRepeat('the check cannot tell from here');
  }

  private async afterUnknown(loop: Loop, index: number, unit: Item): Promise<'run' | Seen> {
    const { check } = loop.work;
    if (check === undefined) throw cannotTell('there is no check to tell');
    if (check === unit.check && unit.brokeOn === (await this.host.screen()))
      throw cannotTell('the same check on the same screen cannot tell');
    const found = await this.lookFor(loop, index, true);
    if (found.is === 'there' && check === unit.check && unit.alreadyHeld)
      throw cannotTell('the check held before its work too');
    if (found.is === 'there') return found;
    if (found.is === 'unsure') throw cannotTell(`the check cannot tell. ${found.observed.replace(/\.$/, '')}`);
    if (await this.findsOthers(loop, index, 1)) return 'run';
    throw cannotTell('the check cannot tell from here, as it does not find the item before it either');
  }

  /** For work that nobody watched. Only a check that tells this item from others can show it. */
  private async lookFor(
    loop: Loop,
    index: number,
    patient: boolean,
  ): Promise<Seen & { is: 'there' | 'absent' | 'unsure' }> {
    const { result } = this.noted(await this.host.checkOf(loop.id, index, false).judge(undefined, patient));
    const { status, observed } = result;
    if (status !== 'passed') return { is: status === 'failed' ? 'absent' : 'unsure', observed };
    if (await this.isSpecific(loop, index)) return { is: 'there', observed };
    return { is: 'unsure', observed: 'It holds for any item.' };
  }

  private async isSpecific(loop: Loop, index: number): Promise<boolean> {
    return (await this.host.checkOf(loop.id, index, true).look()).holds === false;
  }

  /** Whether the check finds that many of the other items that are known to be there, or all of fewer. */
  private async findsOthers(loop: Loop, index: number, wanted: number): Promise<boolean> {
    const known = [...loop.claims.entries()]
      .filter(([at, { unit, rival = unit }]) => at !== index && isDone(rival))
      .map(([at]) => at);
    const nearest = known.toSorted((a, b) => Math.abs(a - index) - Math.abs(b - index)).slice(0, 2 * wanted - 1);
    let found = 0;
    for (const at of nearest)
      if ((await this.host.checkOf(loop.id, at, false).look()).result.status === 'passed') found++;
    return found >= Math.min(wanted, known.length);
  }

  private async end(loop: Loop, index: number): Promise<void> {
    const { running } = loop;
    if (!running) return;
    const { unit, watch } = running;
    // A body that finds its item there, and so does nothing, is right to.
    const isNeedless = unit.alreadyHeld === true && !unit.hasChanged && (await this.isSpecific(loop, index));
    const check = this.host.checkOf(loop.id, index, false);
    const { result, doubt } = watch ? this.noted(await check.judge(isNeedless ? undefined : watch, true)) : {};
    running.seen = result;
    if (!result || doubt === 'blind') return this.mark(loop, unit, 'entered');
    if (result.status === 'passed') return this.mark(loop, unit, 'passed', { alreadyHeld: isNeedless });
    if (result.status === 'failed') {
      const message = `Its body ran, but its check did not hold. The check saw: ${result.observed}`;
      throw scriptFailure('item-check', message);
    }
    if (doubt || !result.alreadyHeld)
      throw scriptFailure('unknown-item', `Its body ran, but its check cannot tell. ${result.observed}`);
    // Nothing speaks against it, so the other items get their turn.
    this.doubts.push(`Item ${JSON.stringify(unit.label)}: ${result.observed}`);
    return this.mark(loop, unit, 'unknown', { alreadyHeld: true });
  }

  private finish(loop: Loop): void {
    const { claims, skipped, work } = loop;
    loop.current = undefined;
    const isInherited = ({ kinship, unit }: Claim): boolean =>
      kinship === 'successor' && (work.check === undefined || unit.check !== work.check);
    if (skipped === claims.length && claims.some(isInherited)) {
      const message =
        'A loop that broke off had done all of these items. This one differs from it, and may be other work.';
      throw scriptFailure('unknown-item', message, 'Nothing was done. If it is other work, use a plain loop.');
    }
    work.state = 'ended';
    this.loops.delete(loop.id);
  }

  private noted(judgement: Judgement): Judgement {
    if (judgement.doubt === 'broke') throw checkBroke();
    for (const text of judgement.result.wholeTexts ?? []) this.wholeTexts.add(text);
    return judgement;
  }

  private async abandon(loop: Loop, brokeOn?: string): Promise<void> {
    const { running } = loop;
    if (!running) return;
    await this.mark(loop, running.unit, brokenOff(running.unit), { brokeOn });
  }

  private async mark(
    loop: Loop,
    unit: Item,
    status: Exclude<Item['status'], 'pending'>,
    more: Partial<Item> = {},
    seen = loop.running?.seen,
  ): Promise<void> {
    if (status !== 'started') {
      loop.running?.unwatch?.();
      loop.running = undefined;
    }
    this.journal.mark(Object.assign(unit, { check: loop.work.check, isClosed: false, ...more }), status);
    await this.host.reporter.item(unit.label, status, seen);
  }
}

/** The prelude throws the check's own error in its place. */
function checkBroke(): Failure {
  return scriptFailure('check-broke', 'Its check broke.');
}
