import type { z } from 'zod';
import type { EventBody } from '../../../src-shared/events';
import { type Failure, hasCode, isScriptFailure, scriptFailure } from '../../../src-shared/failure';
import { readInput, toolMeant } from '../../../src-shared/tool-input';
import { describeModelRefusal } from '../../../src-shared/wording/model-refusal';
import { clock } from '../../base/clock';
import type { RunOrder } from '../../ports/assistant';
import type { Device } from '../../ports/device';
import {
  type Content,
  type Conversation,
  type Model,
  type Reply,
  type ToolCall,
  type ToolResult,
  type Turn,
  textPart,
} from '../../ports/model';
import type { Recorder } from '../../ports/storage';
import type { Ending } from '../task';
import type { Operator } from './operator';
import { INPUTS, MAX_LOOKS_IN_BATCH, type Move, prompt, TOOLS } from './tools';

/** As for the agent. */
const MAX_BAD_REPLIES = 3;
/** A request may hold only so many pictures, and history cannot be pruned. */
const MAX_PICTURES = 60;
/** Ends a run that costs nothing known and sends no input. */
const MAX_CALLS = 200;

interface LoopParts {
  device: Device;
  model: Model;
  operator: Operator;
  recorder: Recorder;
  signal: AbortSignal;
  emit: (event: EventBody) => void;
}

/** Screenshot, ask, act, and again. */
export class Loop {
  private readonly used = { calls: 0, cost: 0, lastCost: 0, steps: 0, frames: 0, pictures: 0, badReplies: 0 };
  /** All that it has said and done, for a new conversation to go on from. */
  private readonly diary: string[] = [];
  private ending?: Ending;

  constructor(
    private readonly order: RunOrder,
    private readonly parts: LoopParts,
  ) {}

  async run(): Promise<Ending> {
    const { used } = this;
    const { maxCost = Infinity } = this.order;
    let [conversation, turn] = await this.open();
    for (;;) {
      if (used.calls >= MAX_CALLS || used.cost + used.lastCost > maxCost)
        return { outcome: 'budget-spent', summary: `The limit of $${maxCost} or of ${MAX_CALLS} calls was reached.` };
      const reply = await this.ask(conversation, turn).catch((error: unknown) => {
        const isTooLarge = hasCode(error, 'request-too-large');
        if (!isTooLarge || used.pictures <= 1) throw error;
      });
      if (reply) turn = await this.answer(reply);
      if (this.ending) return this.ending;
      if (used.badReplies >= MAX_BAD_REPLIES)
        return { outcome: 'bad-model-output', summary: `${MAX_BAD_REPLIES} replies in a row could not be used.` };
      if (!reply || used.pictures > MAX_PICTURES) [conversation, turn] = await this.open();
    }
  }

  private async open(): Promise<[Conversation, Turn]> {
    const { device, model, emit } = this.parts;
    const { instruction, attachments = [] } = this.order;
    emit({ type: 'state', state: 'Observe' });
    const installed = [...new Set((await device.apps.list()).map(({ name }) => name))].sort();
    const briefing = [
      `The instruction:\n${instruction}`,
      attachments.length > 0 && `Attached files:\n${attachments.join('\n')}`,
      `The home folder is ${device.platform.home}. Today is ${new Date(clock.date()).toDateString()}.`,
      `Installed applications: ${installed.join(', ')}`,
      this.diary.length > 0 && `You are in the middle of it. What you have said and done:\n${this.diary.join('\n')}`,
    ];
    this.used.pictures = 0;
    const content = [textPart(briefing.filter(Boolean).join('\n\n')), ...(await this.screenshot())];
    return [model.converse(prompt(device.platform), TOOLS), { results: [], content }];
  }

  private async ask(conversation: Conversation, turn: Turn): Promise<Reply> {
    const { emit, signal } = this.parts;
    emit({ type: 'state', state: 'Plan' });
    emit({ type: 'model.started', purpose: 'plan' });
    const reply = await conversation.send(turn, signal, emit);
    emit({ type: 'model.finished', usage: reply.usage, cost: reply.cost });
    this.used.calls++;
    this.used.lastCost = reply.cost ?? 0;
    this.used.cost += this.used.lastCost;
    return reply;
  }

  private async answer({ text: said, calls, ending, refusal, flaw }: Reply): Promise<Turn> {
    if (ending === 'refused')
      this.ending = { outcome: 'bad-model-output', summary: describeModelRefusal('go on', refusal) };
    const words = said.trim();
    // Words alone are how such a loop usually ends.
    if (calls.length === 0 && words) this.ending = { outcome: 'answered', summary: words };
    if (calls.length === 0) {
      this.used.badReplies++;
      const trouble = flaw ?? `Your reply was ${ending === 'whole' ? 'empty' : ending}.`;
      return { results: [], content: [textPart(`${trouble} Call a tool.`)] };
    }
    if (words) this.diary.push(words);
    const stepsBefore = this.used.steps;
    const results: ToolResult[] = [];
    let hasFailed = false;
    for (const call of calls) {
      const content: Content[] = [];
      const status: ToolResult['status'] = hasFailed || this.ending ? 'skipped' : await this.carryOut(call, content);
      hasFailed ||= status === 'error';
      results.push({ callId: call.id, status, content });
    }
    this.used.badReplies = hasFailed && this.used.steps === stepsBefore ? this.used.badReplies + 1 : 0;
    return { results, content: [] };
  }

  private async carryOut({ name: called, input }: ToolCall, content: Content[]): Promise<'ok' | 'error'> {
    const name = toolMeant(called, [...Object.keys(INPUTS), 'screenshot']) ?? called;
    const { emit } = this.parts;
    try {
      if (name === 'done') this.ending = { outcome: 'answered', summary: parsed(INPUTS.done, input).answer };
      else if (name === 'infeasible')
        this.ending = { outcome: 'infeasible', summary: parsed(INPUTS.infeasible, input).reason };
      else if (name === 'batch') await this.batch(parsed(INPUTS.batch, input).actions, content);
      else if (name === 'screenshot' || name === 'zoom') {
        emit({ type: 'state', state: 'Observe' });
        content.push(...(await (name === 'zoom' ? this.zoom(parsed(INPUTS.zoom, input).region) : this.screenshot())));
      } else throw slip(`There is no tool ${JSON.stringify(name)}. Send input with batch.`);
      return 'ok';
    } catch (error) {
      if (!isScriptFailure(error)) throw error;
      emit({ type: 'notice', text: error.message });
      this.diary.push(error.message);
      content.unshift(textPart(error.message));
      return 'error';
    }
  }

  private async batch(moves: readonly Move[], content: Content[]): Promise<void> {
    const { emit } = this.parts;
    if (moves.filter(({ action }) => action === 'screenshot' || action === 'zoom').length > MAX_LOOKS_IN_BATCH)
      throw slip(`A batch may look at most ${MAX_LOOKS_IN_BATCH} times. Nothing was run.`);
    emit({ type: 'state', state: 'Execute' });
    emit({ type: 'script.started', subtaskId: 1, code: moves.map((move) => JSON.stringify(move)).join('\n') });
    this.diary.push(JSON.stringify(moves));
    let fault: Failure | undefined;
    for (const [index, move] of moves.entries()) {
      try {
        // The batch ends with a screenshot anyway.
        if (move.action !== 'screenshot' || index < moves.length - 1)
          content.push(...(await this.move(move, index + 1)));
      } catch (error) {
        if (!isScriptFailure(error)) throw error;
        fault = slip(`Action ${index + 1} failed, and those after it were not run. ${error.message}`);
      }
      if (fault || this.ending) break;
    }
    emit({ type: 'state', state: 'Observe' });
    content.push(...(await this.screenshot()));
    if (fault) throw fault;
  }

  private async move(move: Move, line: number): Promise<Content[]> {
    const { operator, emit, signal } = this.parts;
    const { maxSteps = Infinity } = this.order;
    if (move.action === 'screenshot') return this.screenshot(`At action ${line}`);
    if (move.action === 'zoom') return [textPart(`The zoom of action ${line}:`), ...(await this.zoom(move.region))];
    if (move.action === 'wait') await clock.sleep(move.seconds * 1000, signal);
    else if (this.used.steps >= maxSteps)
      this.ending = { outcome: 'steps-spent', summary: `The limit of ${maxSteps} steps was reached.` };
    else {
      const { action, send } = operator.prepare(move);
      const step = { id: ++this.used.steps, subtaskId: 1, action, line };
      emit({ type: 'step.started', step });
      await send().catch((error: unknown) => {
        emit({ type: 'step.finished', step, status: 'failed' });
        throw error;
      });
      emit({ type: 'step.finished', step, status: 'sent' });
    }
    return [];
  }

  private async screenshot(heading = 'The screen now'): Promise<Content[]> {
    const { jpeg, screen, image } = await this.parts.operator.screenshot();
    const id = String(++this.used.frames);
    this.used.pictures++;
    this.parts.recorder.saveFrame(id, jpeg);
    this.parts.emit({ type: 'frame', frame: { id, screen, image, marks: [] } });
    return [textPart(`${heading} (${image.width}x${image.height}):`), { type: 'image', jpeg }];
  }

  private async zoom(region: readonly number[]): Promise<Content[]> {
    this.used.pictures++;
    return [{ type: 'image', jpeg: await this.parts.operator.zoom(region) }];
  }
}

function slip(message: string): Failure {
  return scriptFailure('bad-call', message);
}

function parsed<T>(schema: z.ZodType<T>, input: unknown): T {
  const read = readInput(schema, input, { text: 'exact', key: 'exact', target: 'exact' });
  if ('input' in read) return read.input;
  throw slip(`The input is not valid, and nothing was run.\n${read.wrong}`);
}
