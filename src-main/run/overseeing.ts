import path from 'node:path';
import type { Step } from '../../src-shared/action';
import { literalPattern } from '../../src-shared/escaping';
import type { EventOf } from '../../src-shared/events';
import { Failure } from '../../src-shared/failure';
import type { CheckResult } from '../../src-shared/plan';
import type { Gate, Proposal, Verdict } from '../script/gate';
import type { Look, Reporter } from '../script/reporter';
import type { Surroundings } from '../script/surroundings';
import type { Recorder } from '../ports/storage';
import type { CheckpointKeeper } from './checkpoint-keeper';
import type { RunContext } from './context';
import { HARMLESS } from './gate';

/** A subtask's first steps each get a picture. After them it is a loop, and the live frames are enough. */
const PICTURED_STEPS = 12;

/** Stands between a script and the rest of the run: the gate, the record and the counts. */
export class RunOverseer implements Gate, Reporter {
  private readonly allowedFiles = new Set<string>();
  private readonly allowedSecrets = new Set<string>();

  constructor(
    private readonly run: Omit<RunContext, 'scripts'>,
    private readonly recorder: Recorder,
    private readonly keeper?: CheckpointKeeper,
  ) {}

  get holds(): number {
    return this.run.supervision.holds;
  }

  safePoint(): Promise<void> {
    return this.run.supervision.safePoint();
  }

  async admit(proposal: Proposal): Promise<Verdict> {
    const { gate, tasks, frames, supervision, situation, replay, witness } = this.run;
    const subtask = tasks.current;
    const isPictured = subtask && frames.showsEachStep && tasks.progressOf(subtask.id).inputs < PICTURED_STEPS;
    if (isPictured) await frames.takeIfChanged(supervision.signal);
    // Nobody is asked about a step that could not be recorded.
    await this.recorder.flush();
    const verdict = await gate.admit({ ...proposal, line: this.shownLine(proposal.line) }, subtask);
    if (verdict.kind === 'go') await witness.beforeInput(proposal.action, isPictured === true);
    if (verdict.kind === 'go' && !HARMLESS.has(proposal.action.verb)) await replay?.order.job?.beforeInput();
    if (verdict.kind === 'go') await this.keeper?.beforeInput(verdict.step);
    else
      situation.news.push(
        `The user ${verdict.kind === 'skip' ? 'skipped' : 'changed'} the ${proposal.action.verb} in line ${proposal.line}.`,
      );
    if (verdict.kind === 'edit' && verdict.text !== undefined) {
      this.run.history.noteWords(
        verdict.text,
        `(They changed a step's text from ${JSON.stringify(proposal.action.text)} to ${JSON.stringify(verdict.text)}.)`,
      );
    }
    return verdict;
  }

  async admitFile(file: string): Promise<void> {
    if (this.allowedFiles.has(file) || this.wasNamed(file)) return;
    const proposal: Proposal = {
      action: { verb: 'readFile', text: file },
      risk: { kind: 'file', because: file },
      grantKey: `read ${path.dirname(file)}`,
    };
    if ((await this.run.gate.admit(proposal, this.run.tasks.current)).kind !== 'go') {
      throw new Failure('script', 'not-allowed', `The user did not allow reading ${JSON.stringify(file)}.`, '');
    }
    this.allowedFiles.add(file);
  }

  /** Redaction knows a secret only as it is written, and a script that holds one can write it otherwise. */
  async admitSecret(name: string): Promise<void> {
    const { supervision, order, replay, gate, tasks } = this.run;
    const isByModel = supervision.hasPlanner || (order.isRelayed && !replay);
    if (!isByModel || this.allowedSecrets.has(name)) return;
    const proposal: Proposal = {
      action: { verb: 'readSecret', text: name },
      risk: { kind: 'secret', because: name },
      grantKey: `secret ${name}`,
    };
    if ((await gate.admit(proposal, tasks.current)).kind !== 'go') {
      const message = `The user did not allow reading a text that holds the secret ${JSON.stringify(name)}.`;
      throw new Failure('script', 'not-allowed', message, 'Read only the part that is needed.');
    }
    this.allowedSecrets.add(name);
  }

  async stepStarted(step: Step): Promise<void> {
    this.run.limits.afterStep();
    this.run.situation.isJustResumed = false;
    this.run.tasks.progressOf(step.subtaskId).inputs++;
    const job = this.run.replay?.order.job;
    if (job && !HARMLESS.has(step.action.verb)) job.hasInput = true;
    this.run.emit({ type: 'step.started', step });
    await this.recorder.flush();
  }

  stepFinished(step: Step, status: 'sent' | 'failed', result: CheckResult | undefined, around: Surroundings): void {
    this.run.history.noteInput(step, status, around);
    this.run.witness.input(step, status, result, around);
    this.run.emit({ type: 'step.finished', step, status, result });
  }

  async item(key: string, status: EventOf<'item'>['status'], result?: Pick<CheckResult, 'observed'>): Promise<void> {
    const subtaskId = this.run.tasks.current?.id ?? 0;
    if (status === 'passed' || status === 'entered') this.run.gate.loops.reset();
    this.run.emit({ type: 'item', subtaskId, key, status });
    if (status !== 'started')
      await this.run.witness.item({ kind: 'item', subtaskId, key, status, observed: result?.observed });
    await this.recorder.flush();
  }

  looked(look: Look): void {
    this.run.witness.looked(look);
  }

  log(text: string): void {
    this.run.emit({ type: 'script.log', text });
  }

  /** A routine counts lines in its file, and a step in the code of its subtask. */
  private shownLine(line: number | undefined): number | undefined {
    const { replay, tasks } = this.run;
    const piece = tasks.current && replay?.pieceOf(tasks.current, 'code');
    if (!piece || line === undefined) return line;
    const within = line - piece.firstLine + 1;
    return within >= 1 && within <= piece.shown.split('\n').length ? within : undefined;
  }

  private wasNamed(file: string): boolean {
    const { order, history, earlier, replay } = this.run;
    if (order.attachments?.includes(file)) return true;
    const said = [
      ...(order.isRelayed
        ? [replay?.order.routine.source]
        : [order.instruction, order.script?.code, order.script?.check, ...(replay?.words ?? [])]),
      ...history.ownWords,
      ...earlier.map(({ instruction }) => instruction),
    ];
    const name = literalPattern(path.basename(file));
    // A file without an extension may be called like any common word, so it counts only as part of a path.
    const start = path.extname(file) === '' ? '[/\\\\]' : '(?<![\\w.-])';
    return new RegExp(`${start}${name}(?![\\w-]|\\.\\w)`, 'i').test(said.join('\n'));
  }
}
