import { z } from 'zod';
import { Failure, messageOf, scriptFailure } from '../../../src-shared/failure';
import { clock } from '../../base/clock';
import { createQueue } from '../../base/disk';
import { type Extent, lacking, type Passage, WHOLE } from '../../ports/coverage';
import type { AppWindow, Tree, TreeNode, Trees } from '../../ports/device';
import { Listeners } from '../listeners';
import { place } from '../trees/atspi/placement';
import { withoutTree } from '../no-tree';
import { abortable } from '../../base/signals';
import { describe } from './description';
import { extentsOf, type DumpNode, dumpNodeSchema, parseDump } from './dump';
import type { Server } from './server';
import { cellKey, type Origin, WindowTree } from './window-tree';

/** A dump that was slow is believed for as long as it took, and any for this long. */
const BELIEVED_MS = 300;
const MOST_ORIGINS = 200_000;

/**
 * Trees come from /accessibility, which walks every node of every application, closed menus too. That takes seconds,
 * longer than the port promises. So one dump serves all windows, and a single node is asked for by itself.
 */
export class RemoteTrees implements Trees {
  private dump?: { apps: Promise<DumpNode[] | undefined>; until: number };
  private readonly inTurn = createQueue();
  private origins = new Map<string, Origin>();
  private readonly listeners = new Listeners();

  constructor(private readonly server: Server) {}

  /** Call it after anything that may have changed the screen. */
  forget(): void {
    this.dump = undefined;
    this.listeners.tell();
  }

  async read(window: AppWindow, popups: readonly AppWindow[], extent: Extent, signal: AbortSignal): Promise<Tree> {
    const apps = await abortable(this.applications(), signal);
    if (!apps) return withoutTree('off', "The machine's accessibility tree could not be read this time.");
    const { root, origins, omissions, reasons } = new WindowTree(apps, window, popups, extent);
    if (this.origins.size > MOST_ORIGINS) this.origins = new Map();
    for (const [key, origin] of origins) this.origins.set(key, origin);
    // The window may be newer than the dump.
    if (!root && this.dump) this.dump.until = Math.min(this.dump.until, clock.now() + BELIEVED_MS);
    return root ? { root, omissions, coverage: lacking(...reasons) } : withoutTree('off', ...omissions);
  }

  async refresh(key: string): Promise<TreeNode | undefined> {
    const origin = this.origins.get(key);
    const native = await this.ask('describe', key, dumpNodeSchema);
    if (!origin || !native) return undefined;
    return { key, ...describe(native, origin), bounds: place(origin.placement, extentsOf(native)), children: [] };
  }

  async passage(key: string, signal: AbortSignal): Promise<Passage> {
    const found = await abortable(this.ask('read', key, z.object({ text: z.string(), isWhole: z.boolean() })), signal);
    if (!found) throw scriptFailure('element-gone', 'That element is no longer there.', 'Look at the screen again.');
    return { text: found.text, coverage: found.isWhole ? WHOLE : lacking('too-large') };
  }

  async cell(tableKey: string, row: number, column: number): Promise<TreeNode | undefined> {
    const sheet = this.origins.get(tableKey);
    if (!sheet) return undefined;
    const key = cellKey(tableKey, row, column);
    this.origins.set(key, { ...sheet, isCell: true, place: { ...sheet.place, cell: [row, column] } });
    return this.refresh(key);
  }

  async reveal(key: string, edge?: 'top' | 'bottom'): Promise<boolean> {
    return !edge && this.act('reveal', key);
  }

  focus(key: string): Promise<boolean> {
    return this.act('focus', key);
  }

  setValue(key: string, value: number): Promise<boolean> {
    return this.act('set_value', key, { value });
  }

  onChange(listener: () => void): () => void {
    return this.listeners.add(listener);
  }

  private async act(operation: string, key: string, more = {}): Promise<boolean> {
    return (await this.ask(operation, key, z.boolean(), more).finally(() => this.forget())) ?? false;
  }

  private async ask<T>(operation: string, key: string, schema: z.ZodType<T>, more = {}): Promise<T | null> {
    const origin = this.origins.get(key);
    return origin ? this.server.run('nodes', { operation, place: origin.place, ...more }, schema.nullable()) : null;
  }

  private applications(): Promise<DumpNode[] | undefined> {
    const began = clock.now();
    if (this.dump && began < this.dump.until) return this.dump.apps;
    // The server's threads share one connection to the applications, and two walks at once make it time out.
    const apps = this.inTurn(() => this.fetch()).finally(
      () => (dump.until = clock.now() + Math.max(BELIEVED_MS, clock.now() - began)),
    );
    const dump = { apps, until: Infinity };
    this.dump = dump;
    return apps;
  }

  /** The server gives up when any application closes under its walk, so a failure gets a second try. */
  private async fetch(triesLeft = 1): Promise<DumpNode[] | undefined> {
    try {
      return parseDump((await this.server.json('accessibility', z.object({ AT: z.string() }))).AT);
    } catch (error) {
      if (!(error instanceof Failure)) throw this.server.wrongAnswer('accessibility', messageOf(error));
      if (error.problem.code !== 'wrong-answer') throw error;
      return triesLeft > 0 ? this.fetch(triesLeft - 1) : undefined;
    }
  }
}
