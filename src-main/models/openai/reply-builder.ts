import type { ModelEvent, Reply, Tool } from '../../ports/model';
import { followField } from '../spoken';
import type { Answer, Call, Delta, Memo, Piece, Spending } from './api';
import { Narration } from './narration';
import { inputOf, writtenCall } from './written-calls';

/** No limit is asked for, as none fits every model, so one that repeats itself for ever is cut off here. */
const MAX_CHARACTERS = 200_000;
const MAX_CALLS = 100;

interface OpenCall extends Omit<Call, 'input'> {
  index: number | undefined;
  json: string;
  follow?: (json: string) => string;
}

export function unusable(ending: Exclude<Reply['ending'], 'whole'>, refusal = ''): Answer {
  return { ending, text: '', reasoning: '', calls: [], memo: {}, ...(refusal && { refusal }) };
}

/** Puts one reply together from its deltas, and passes on its words as they come. */
export class ReplyBuilder {
  spending: Spending | undefined;
  isFromOllama = false;
  readonly #calls: OpenCall[] = [];
  readonly #narration: Narration;
  #reasoning = '';
  #memo: Memo = {};
  #ending: Delta['ending'];
  #refusal = '';
  #size = 0;

  constructor(
    private readonly tools: readonly Tool[],
    private readonly onProgress: (progress: ModelEvent) => void,
  ) {
    this.#narration = new Narration((channel, text) => this.#say(channel, text));
  }

  get isFinished(): boolean {
    return this.#ending !== undefined;
  }

  get isCutOff(): boolean {
    return this.#ending === 'cut-off';
  }

  /** False when no more is wanted. */
  take({ text = '', reasoning = '', refusal = '', pieces = [], memo, spending, ending, isFromOllama }: Delta): boolean {
    this.spending = spending ?? this.spending;
    this.isFromOllama ||= isFromOllama === true;
    this.#memo = memo ?? this.#memo;
    this.#reasoning += reasoning;
    this.#say('reasoning', reasoning);
    this.#narration.add(text);
    this.#refusal += refusal;
    this.#size += reasoning.length + text.length + refusal.length;
    for (const piece of pieces) this.#add(piece);
    this.#ending = ending ?? this.#ending;
    if (this.#size <= MAX_CHARACTERS && this.#calls.length <= MAX_CALLS) return true;
    this.#ending = 'cut-off';
    return false;
  }

  answer(): Answer {
    if (this.#refusal || this.#ending === 'refused') return unusable('refused', this.#refusal);
    if (this.#ending === 'cut-off') return unusable('cut-off');
    const calls: Call[] = [];
    for (const { id, name, json, extra } of this.#calls) {
      const input = inputOf(json);
      if (!name || !input) return unusable('malformed');
      calls.push({ id, name, input, extra });
    }
    const { spoken } = this.#narration;
    const written = calls.length === 0 ? writtenCall(spoken, this.tools) : undefined;
    if (written === 'broken') return unusable('malformed');
    const text = (written?.before ?? spoken).trim();
    this.#narration.end(written?.before.length ?? spoken.length);
    if (written) {
      calls.push({ id: '', name: written.name, input: written.input });
      const said = written.input[this.#spokenField(written.name) ?? ''];
      if (typeof said === 'string') this.#say('reply', said);
    }
    return { ending: 'whole', text, reasoning: this.#reasoning, calls, memo: this.#memo };
  }

  #add({ index, id = '', name = '', input: given, isWhole, extra }: Piece): void {
    const json = typeof given === 'string' ? given : given ? JSON.stringify(given) : '';
    let call = this.#calls.findLast((one) => index === undefined || one.index === index);
    // Some servers give every call the index 0, or none. Others repeat the name, or make up an id, for every piece.
    const mayBegin = json.trimStart().startsWith('{') || id !== call?.id;
    const isAnother = name && call?.name && (name !== call.name || (mayBegin && call.json && inputOf(call.json)));
    if (!call || (isAnother && !isWhole)) this.#calls.push((call = { index, id: '', name: '', json: '' }));
    call.id ||= id;
    call.name ||= name;
    call.extra ??= extra;
    const before = call.json;
    call.json = isWhole ? json || before : before + json;
    this.#size += call.json.length - before.length;
    const field = this.#spokenField(call.name);
    if (field !== undefined) this.#say('reply', (call.follow ??= followField(field))(call.json));
  }

  #spokenField(tool: string): string | undefined {
    return this.tools.find(({ name }) => name === tool)?.spoken;
  }

  #say(channel: 'reply' | 'reasoning', text: string): void {
    if (text) this.onProgress({ type: 'model.text', channel, text });
  }
}
