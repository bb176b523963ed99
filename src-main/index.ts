import { homedir } from 'node:os';
import { DESKTOP } from '../src-shared/devices';
import type { RunEvent } from '../src-shared/events';
import { type Diagnosis, Failure } from '../src-shared/failure';
import type { Settings } from '../src-shared/settings';
import { clock } from './base/clock';
import { startRun } from './run';
import { type Caller, termsFor } from './assistant/callers';
import type { Environment } from './models/overrides';
import { conversationOf } from './assistant/chats';
import { Connections } from './devices/connections';
import { driverFor, listDevices } from './devices/registry';
import { exampleFor } from './assistant/example';
import { Blocklist } from './screen/blocklist';
import { fullText } from './screen/listing';
import { Observer } from './screen/observer';
import { createTextReader } from './screen/ocr';
import { createPainter } from './screen/painter';
import { API_KEY_NAME, Redactor } from './screen/redactor';
import { Sight } from './screen/sight';
import { ModelChoice } from './models/choice';
import { refuseBadOrder, titleOf, whyNoRepair } from './assistant/orders';
import type { Assistant, Look, Run, RunOrder } from './ports/assistant';
import type { Device } from './ports/device';
import type { Fetch } from './ports/model';
import type { Painter } from './ports/pictures';
import type { RawFile } from './ports/raw';
import { isApiKey } from './ports/storage';
import { resumptionFor, sequelOf } from './assistant/resuming';
import { RoutineLibrary } from './assistant/routine-library';
import { openDocuments, openStorage } from './storage';

/** Picks the parts and wires them. Of its surroundings it knows only what `env` says. */
export function createAssistant(env: Environment, caller: Caller = 'person', fetch?: Fetch): Assistant {
  const terms = termsFor(caller);
  const { home, runs, routines: store, settings: saved, vault, prune } = openStorage(env);
  const connections = new Connections(env, home);
  const choice = new ModelChoice(env, { settings: saved, vault }, fetch);
  const reader = createTextReader();
  const documents = openDocuments(reader);
  let startedPainter: Painter | undefined;
  let active: Promise<Run> | undefined;

  const painter = (): Painter => (startedPainter ??= createPainter());
  const routines = new RoutineLibrary({
    store,
    runs,
    readTable: documents.readTable,
    home: env.HOME ?? homedir(),
    model: () => choice.ifSetUp(),
  });

  async function settingsNow(): Promise<Settings> {
    return terms.held(await choice.settings());
  }

  async function secretsNow(): Promise<Map<string, string>> {
    const names = (await vault.list()).map(({ name }) => name).filter((name) => !isApiKey(name));
    const values = await Promise.all(names.map((name) => vault.get(name)));
    return new Map(
      names.flatMap((name, index) => (values[index] === undefined ? [] : [[name, values[index]] as const])),
    );
  }

  async function savedKeys(): Promise<string[]> {
    const names = (await vault.list()).map(({ name }) => name).filter(isApiKey);
    // A script must still run while the keyring is locked.
    const kept = await Promise.all(names.map((name) => vault.get(name).catch(() => undefined)));
    return kept.filter((key) => key !== undefined);
  }

  /** No model may see a key, whichever provider it is for. Where none looks, the keyring is not woken for that. */
  async function keysToHide(atHand: string[], isSeen = terms.isRelayed): Promise<string[]> {
    return [...atHand, ...(isSeen ? await savedKeys() : [])];
  }

  function sightOf(
    on: Device,
    { blockedApps }: Settings,
    secrets: Iterable<readonly [string, string]>,
    keys: string[],
  ): Sight {
    // A shorter key is a placeholder for a server that wants none.
    const hidden = keys.filter((key) => key.length >= 8).map((key) => [API_KEY_NAME, key] as const);
    return new Sight(on, reader, new Blocklist(blockedApps), new Redactor([...secrets, ...hidden]), terms.marks);
  }

  async function begin(order: RunOrder, onEvent: (event: RunEvent) => void): Promise<Run> {
    await refuseBadOrder(order);
    const settings = await settingsNow();
    const parts = { settings, painter: painter(), documents };
    const { model: chosen, keys } = await choice.forOrder(order, settings);
    const noRepair = order.routine && whyNoRepair(order, order.mode ?? settings.mode, chosen !== undefined);
    const model = noRepair === undefined ? chosen : undefined;
    const secrets = await secretsNow();
    const hidden = await keysToHide(keys, terms.isRelayed || model !== undefined);
    const { conversationId, earlier, attachments } = await conversationOf(runs, order);
    const resumption = await resumptionFor(runs, order);
    const openReplay = order.routine && (await routines.prepare(order.routine, [...secrets.keys()]));
    const { device: on, release } = await connections.claim(order.device ?? DESKTOP);
    const giveUp = async (error: unknown): Promise<never> => {
      await release();
      throw error;
    };
    // The journal of a job, and a checkpoint, are touched only once the run is sure to begin.
    const opened = await openReplay?.().catch(giveUp);
    const replay = opened && { ...opened, noRepair };
    const instruction = order.instruction.trim() || !replay ? order.instruction : titleOf(replay, order);
    const { runId, recorder } = order.resumes ? await runs.createSequel(order.resumes).catch(giveUp) : runs.create();
    const whole = { ...order, instruction, attachments: [...new Set([...attachments, ...(order.attachments ?? [])])] };
    const sight = sightOf(on, settings, secrets, hidden);
    const run = startRun(
      { ...whole, isRelayed: terms.isRelayed },
      {
        ...parts,
        runId,
        conversationId: conversationId ?? runId,
        earlier,
        secrets,
        sight,
        recorder,
        model,
        replay,
        resumption,
      },
      (event) => {
        if (event.type === 'run.ended') active = undefined;
        onEvent(event);
      },
    );
    // Old runs that cannot be deleted now will be after the next run.
    return { ...run, ended: run.ended.finally(() => Promise.allSettled([release(), prune(settings)])) };
  }

  async function observe(device = DESKTOP): Promise<Look> {
    const pictures = painter();
    const on = await connections.get(device);
    await on.obtainConsent?.();
    const sight = sightOf(on, await settingsNow(), await secretsNow(), await keysToHide(choice.keysAtHand));
    try {
      const began = clock.now();
      const { elements, listing, marked } = await new Observer(sight, pictures).observe(new AbortController().signal);
      for (const { id } of elements) sight.ids.issued.add(id);
      return { elements, text: fullText(listing), image: marked, elapsedMs: Math.round(clock.now() - began) };
    } finally {
      sight.close();
    }
  }

  async function observeRaw(device = DESKTOP): Promise<RawFile> {
    const { namesOfBlocked, rawLook } = await import('./assistant/raw-look');
    const on = await connections.get(device);
    await on.obtainConsent?.();
    const settings = await settingsNow();
    const names = namesOfBlocked(await on.screen.windows(), new Blocklist(settings.blockedApps));
    const secrets = [...(await secretsNow()), ...names.map((name) => ['blocked', name] as const)];
    // The file is meant for other people, so no key may be in it.
    const sight = sightOf(on, settings, secrets, await keysToHide(choice.keysAtHand, true));
    return rawLook(sight).finally(() => sight.close());
  }

  async function diagnose(device = DESKTOP): Promise<Diagnosis[]> {
    const driver = await driverFor(device, env, home);
    const model = await choice.diagnose();
    const store: Diagnosis = (await vault.hasSystemStore())
      ? { name: 'Secret store', status: 'ok', detail: "The system's secret store answers." }
      : {
          name: 'Secret store',
          status: 'warning',
          detail: 'There is no system secret store.',
          remedy: `${process.platform === 'linux' ? 'Install gnome-keyring or KWallet' : 'Unlock it'}, or keep the key in a file, or in memory until OSCAR quits.`,
        };
    return [...(await driver.diagnose()), ...model, store];
  }

  return {
    settings: saved,
    vault,
    runs,
    routines,
    devices: () => listDevices(env),
    device: (id = DESKTOP) => connections.get(id),
    disconnect: (id) => connections.close(id),
    sequel: (runId) => sequelOf(runs, runId),
    observe,
    observeRaw,
    diagnose,
    selfTest: async (device = DESKTOP) => (await import('./assistant/self-test')).selfTest(device, connections, env),
    example: async (device = DESKTOP) => exampleFor(await connections.get(device)),
    effective: () => choice.effective(),
    keyName: () => choice.keyName(),
    async start(order, onEvent) {
      if (active) throw new Failure('setup', 'busy', 'Another run is going on.', 'Stop it, or wait for it to end.');
      active = begin(order, onEvent);
      return active.catch((error: unknown) => {
        active = undefined;
        throw error;
      });
    },
    testModel: (instead) => choice.test(instead),
    async close() {
      const run = await active?.catch(() => undefined);
      run?.send({ type: 'stop' });
      await run?.ended;
      await Promise.allSettled([connections.closeAll(), startedPainter?.close(), reader.close()]);
    },
  };
}
