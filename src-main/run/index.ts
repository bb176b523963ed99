import type { Command } from '../../src-shared/commands';
import { DESKTOP, isPhone } from '../../src-shared/devices';
import type { EventOf, RunEvent } from '../../src-shared/events';
import { messageOf } from '../../src-shared/failure';
import type { Settings } from '../../src-shared/settings';
import type { Meaning } from '../../src-shared/trace';
import { clock } from '../base/clock';
import { Scripts } from '../script';
import { Secrets } from '../script/secrets';
import { Observer } from '../screen/observer';
import type { Sight } from '../screen/sight';
import type { Run, RunOrder } from '../ports/assistant';
import type { Documents } from '../ports/documents';
import type { Model } from '../ports/model';
import type { Painter } from '../ports/pictures';
import type { Recorder } from '../ports/storage';
import { CheckpointKeeper } from './checkpoint-keeper';
import type { Exchange, RunContext } from './context';
import { drive } from './driver';
import { Frames } from './frames';
import { Gate } from './gate';
import { History } from './history';
import { Ledger } from './ledger';
import { Album } from './ledger/album';
import { FileWatch } from './ledger/file-watch';
import { takeUpLedger } from './ledger/inheritance';
import { Witness } from './ledger/witness';
import { Limits, NO_COST_LIMIT } from './limits';
import { RunOverseer } from './overseeing';
import { type Resumption, takeUp } from './resumption';
import { Replay, type ReplayOrder } from '../routines/replay';
import { type Emit, Supervision } from './supervision';
import { TaskList } from './task-list';

export type { Exchange };

/** The run takes over `sight` and `recorder`, and closes them. */
export interface RunParts {
  runId: string;
  conversationId: string;
  earlier: readonly Exchange[];
  settings: Pick<Settings, 'mode' | 'maxAttempts' | 'maxSteps' | 'maxCost'>;
  secrets: ReadonlyMap<string, string>;
  sight: Sight;
  painter: Painter;
  documents: Documents;
  recorder: Recorder;
  /** Missing for a script. A routine uses it only for a repair. */
  model?: Model;
  replay?: ReplayOrder;
  resumption?: Resumption & { ledgerPictures?: ReadonlyMap<number, Uint8Array> };
}

export function startRun(order: RunOrder, parts: RunParts, onEvent: (event: RunEvent) => void): Run {
  const { runId, conversationId, earlier, settings, sight, recorder, model } = parts;
  const { device, redactor } = sight;
  const attachments = order.attachments ?? [];
  const replay = parts.replay && new Replay(parts.replay);
  const isPlanned = model !== undefined && !replay;
  let phase: 'starting' | 'live' | 'over' = 'starting';
  const early: Command[] = [];
  const stamped = (body: Parameters<Emit>[0]): RunEvent => redactor.data({ ...body, runId, at: clock.date() });
  const emit: Emit = (body) => {
    const event = stamped(body);
    // Once the outcome is settled, no command can change it.
    if (event.type === 'state' && ['Success', 'Fail', 'Error'].includes(event.state)) phase = 'over';
    replay?.hear(event);
    witness.hear(event);
    recorder.append(event);
    keeper?.hear(event);
    deliver(event);
  };
  const deliver = (event: RunEvent): void => {
    try {
      onEvent(event);
    } catch (error) {
      // A run that nobody can watch must not go on, and must still clean up.
      if (phase === 'over') return;
      recorder.append(stamped({ type: 'notice', text: `The run could not be shown: ${messageOf(error)}` }));
      send({ type: 'stop' });
    }
  };
  const send = (command: Command): void => {
    if (phase === 'starting') early.push(command);
    else if (phase === 'over') return;
    else if (command.type === 'revoke-grants') gate.revoke();
    else supervision.receive(command);
  };

  const supervision = new Supervision(order.mode ?? settings.mode, order.approver, isPlanned, emit);
  const limits = new Limits(
    { maxCost: order.maxCost ?? settings.maxCost, maxSteps: order.maxSteps ?? settings.maxSteps },
    supervision,
  );
  const observer = new Observer(sight, parts.painter, model?.textOnly);
  const frames = new Frames(sight, observer, recorder, emit, () => supervision.isHeld);
  const gate = new Gate(supervision, limits, emit, () => frames.takeIfChanged(supervision.signal), isPlanned);
  const secrets = new Secrets(parts.secrets, redactor);
  const notes = new Map<string, string>();
  // Only a planned run can be resumed. A full page is no news to anybody who watches, so it goes to the record alone.
  const ledger = new Ledger(redactor, new Album(recorder), (page) => {
    if (isPlanned) recorder.append(stamped({ type: 'ledger', page }));
  });
  const { disk, platform } = device;
  const isLocal = !disk && !isPhone(order.device ?? DESKTOP);
  const fileWatch = new FileWatch(ledger, { home: platform.home, attachments, disk, isLocal });
  const witness = new Witness({ order, sight, frames, supervision }, ledger, fileWatch, model !== undefined);
  const shared: Omit<RunContext, 'scripts'> = {
    order,
    replay,
    earlier,
    notes,
    emit,
    sight,
    observer,
    frames,
    supervision,
    limits,
    gate,
    maxAttempts: settings.maxAttempts,
    secretNames: secrets.names,
    tasks: new TaskList((subtasks) => emit({ type: 'plan', subtasks })),
    history: new History(ledger),
    witness,
    situation: { news: [], mayPlanAnew: false, heldFinished: false, badReplies: 0, repairs: 0 },
  };
  const belongings = {
    observer,
    notes,
    secrets,
    documents: parts.documents,
    onTarget:
      model &&
      ((meaning: Meaning) => {
        if (supervision.hasPlanner) emit({ type: 'target', meaning });
      }),
    files: fileWatch.files,
  };
  const keeper: CheckpointKeeper | undefined = isPlanned ? new CheckpointKeeper(shared, recorder) : undefined;
  const overseer = new RunOverseer(shared, recorder, keeper);
  const scripts = new Scripts(sight, belongings, overseer, overseer);
  const stopListening = device.input.onPerson(({ kind }) => {
    if (kind === 'pointer' && phase === 'live') supervision.personPointed();
  });

  const cleanUp = async (): Promise<void> => {
    stopListening();
    sight.close();
    scripts.close();
    await device.input.release();
    await recorder.flush().catch((error: unknown) => emit({ type: 'notice', text: messageOf(error) }));
  };

  const run = async (): Promise<EventOf<'run.ended'>> => {
    // The caller gets hold of the run before its first event.
    await new Promise(setImmediate);
    const started = stamped({
      type: 'run.started',
      instruction: order.instruction,
      mode: supervision.mode,
      model: isPlanned ? model.id : undefined,
      unpriced: (isPlanned && model.isUnpriced) || undefined,
      routine: replay?.order.routine.name,
      device: order.device === DESKTOP ? undefined : order.device,
      conversationId,
      attachments,
      resumes: order.resumes,
    });
    recorder.append(started);
    // Whoever hears of a run can open its record. One that cannot be written ends the run before its first input.
    await recorder.flush().catch(() => {});
    phase = 'live';
    deliver(started);
    if (parts.resumption) {
      takeUp(shared, parts.resumption, recorder);
      takeUpLedger(shared, parts.resumption.ledgerPictures);
    }
    if (model?.isUnpriced && order.maxCost !== undefined) emit({ type: 'notice', text: NO_COST_LIMIT });
    for (const command of early) send(command);
    const ended = stamped(await drive({ ...shared, scripts }, model, cleanUp)) as EventOf<'run.ended'>;
    recorder.append(ended);
    await keeper?.close(ended.outcome);
    // A record that cannot be written was reported a moment ago.
    await recorder.close().catch(() => {});
    deliver(ended);
    return ended;
  };

  return { id: runId, ended: run(), send };
}
