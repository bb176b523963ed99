import { z } from 'zod';
import { messageOf } from '../failure';
import { bare, bareWords, jsonIn, swallowed } from './markup';

/** As much of JSON Schema as tools use. */
interface Shape {
  type?: string;
  properties?: Record<string, Shape>;
  required?: string[];
  items?: Shape;
  prefixItems?: Shape[];
  oneOf?: Shape[];
  enum?: unknown[];
  const?: unknown;
  minLength?: number;
}

type Fields = Record<string, unknown>;
type Path = readonly (string | number)[];

/** The fields whose text is not words for a reader: scripts, and what is used letter for letter. */
type TextKinds = Readonly<Partial<Record<string, 'script' | 'exact'>>>;

const WRAPPERS = ['input', 'arguments', 'args', 'parameters', 'params', 'properties'];
const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?$/;

/** A tool's input as the model meant it, where that is certain. Otherwise what is wrong with it, for the model. */
export function readInput<T>(
  schema: z.ZodType<T>,
  input: unknown,
  kinds: TextKinds = {},
): { input: T } | { wrong: string } {
  const reader = new InputReader(kinds);
  const shape = z.toJSONSchema(schema, { io: 'input' }) as Shape;
  const parsed = schema.safeParse(reader.value(isBlank(input) ? {} : input, shape, []));
  if (reader.faults.length > 0) return { wrong: reader.faults.join('\n') };
  if (parsed.success) return { input: parsed.data };
  return { wrong: [z.prettifyError(parsed.error), ...reader.ignored.slice(0, 10)].join('\n') };
}

/** Which of `names` was called, in whatever case. Some models put a namespace before it. */
export function toolMeant(name: string, names: readonly string[]): string | undefined {
  return spelt(name.replace(/^(functions|default_api)[.:]/, ''), names);
}

/** One walk through an input, beside its schema. What it cannot mend it leaves for the schema to refuse. */
class InputReader {
  /** What the schema would let pass with a loss, or would explain badly. */
  readonly faults: string[] = [];
  readonly ignored: string[] = [];

  constructor(private readonly kinds: TextKinds) {}

  value(given: unknown, shape: Shape, path: Path): unknown {
    if (shape.type === 'object' || shape.oneOf)
      return this.object(this.unquoted(given, 'an object', path), shape, path);
    if (shape.type === 'array') return this.list(given, shape, path);
    if (shape.type === 'string') return this.text(given, shape, path);
    const word = typeof given === 'string' ? bare(given).trim().toLowerCase() : '';
    if (shape.type === 'boolean' && ['true', 'false'].includes(word)) return word === 'true';
    return isNumeric(shape) && NUMBER.test(word) ? Number(word) : given;
  }

  private text(given: unknown, shape: Shape, path: Path): unknown {
    const kind = this.kinds[fieldAt(path)];
    // A fraction may have lost a zero on its way here.
    if (typeof given !== 'string') return kind !== 'script' && Number.isSafeInteger(given) ? String(given) : given;
    if (kind) return kind === 'script' ? bare(given) : given;
    const words = bareWords(given, fieldAt(path));
    return spelt(words, (shape.enum ?? [shape.const]).filter(isText)) ?? words;
  }

  private list(given: unknown, shape: Shape, path: Path): unknown {
    const item = shape.items || shape.prefixItems?.[0] || {};
    const isRow = isNumeric(item) && typeof given === 'string' && /^[\s\d,.-]*\d\s*$/.test(given);
    let list = this.unquoted(isRow ? `[${given}]` : given, 'an array', path);
    if (soleKeyOf(list) === fieldAt(path)) list = this.unquoted((list as Fields)[fieldAt(path)], 'an array', path);
    // A lone text is no list of one: it may hold several items, or say that there are none.
    if (isNumeric(item) ? typeof list === 'number' : isFields(list)) list = [list];
    if (!Array.isArray(list)) return list;
    return list.map((one, index) => this.value(one, shape.prefixItems?.[index] ?? item, [...path, index]));
  }

  private object(given: unknown, shape: Shape, path: Path): unknown {
    if (!isFields(given)) return given;
    const { properties, required = [] } = shape.oneOf?.find((one) => isVariant(given, one)) ?? shape;
    if (!properties) return given;
    const names = Object.keys(properties);
    const sole = soleKeyOf(given) ?? '';
    if (path.length === 0 && WRAPPERS.includes(sole) && !names.includes(sole))
      return this.value(isBlank(given[sole]) ? {} : given[sole], shape, path);

    const fields: Fields = {};
    const strangers: string[] = [];
    for (const [key, value] of Object.entries(given)) {
      const name = spelt(key, names);
      const inner = name === undefined ? undefined : properties[name];
      if (name === undefined || !inner) {
        if (!isBlank(value) && value !== false) strangers.push(key);
      } else if (value === null || value === undefined || (!required.includes(name) && meansNone(value, inner)))
        continue;
      else if (name in fields) this.faults.push(`${placeOf([...path, name])} is given twice, in two spellings.`);
      else fields[name] = this.value(value, inner, [...path, name]);
    }
    const missing = names.filter((name) => !(name in fields));
    for (const key of strangers) this.stranger(key, missing, properties, path);
    for (const [name, value] of Object.entries(fields)) {
      const lost = isText(value) && !this.kinds[name] ? swallowed(value, missing) : undefined;
      if (lost) this.faults.push(`${placeOf([...path, name])} runs on into ${lost}. Give each as a field of its own.`);
    }
    return fields;
  }

  /** A remark of the model's own does no harm. What was meant for a field, such as a warning, must not get lost. */
  private stranger(key: string, missing: readonly string[], properties: Record<string, Shape>, path: Path): void {
    const place = placeOf([...path, key.slice(0, 60)]);
    const near = missing.find((name) => isNear(key, name) || plain(key) === this.kinds[name]);
    const [list] = Object.entries(properties).find(([, { items }]) => spelt(key, optionalIn(items))) ?? [];
    if (near) this.faults.push(`${place} is no field. If you mean ${near}, name it so.`);
    else if (list) this.faults.push(`${place} belongs in an item of ${list}.`);
    else this.ignored.push(`${place} is no field.`);
  }

  private unquoted(given: unknown, wanted: string, path: Path): unknown {
    let value = given;
    try {
      while (typeof value === 'string') value = jsonIn(value);
    } catch (error) {
      const why = `It was a string that is not valid JSON (${messageOf(error)})`;
      this.faults.push(`${placeOf(path)} must be ${wanted}. ${why}. Send ${wanted} itself, with no quotes round it.`);
    }
    return value;
  }
}

/** How models fill in a field that they mean to leave out. An empty text counts only where it is not allowed. */
function meansNone(value: unknown, { type, minLength }: Shape): boolean {
  if (type === 'string') return Boolean(minLength) && (isBlank(value) || value === false);
  return isBlank(value) || (isText(value) && /^\s*(null|none)\s*$/i.test(value));
}

function optionalIn({ properties = {}, required = [] }: Shape = {}): string[] {
  return Object.keys(properties).filter((name) => !required.includes(name));
}

function isVariant(given: Fields, { properties = {} }: Shape): boolean {
  return Object.entries(properties).some(([name, shape]) => {
    const value = given[name];
    return isText(shape.const) && isText(value) && plain(value) === plain(shape.const);
  });
}

function spelt(given: string, names: readonly string[]): string | undefined {
  return names.find((name) => name === given) ?? names.find((name) => plain(name) === plain(given));
}

function isNear(key: string, name: string): boolean {
  const [a, b] = [plain(key), plain(name)];
  return Math.min(a.length, b.length) >= 4 && (a.includes(b) || b.startsWith(a) || a.startsWith(b.slice(0, -1)));
}

const plain = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');
const isText = (value: unknown): value is string => typeof value === 'string';
const isBlank = (value: unknown): boolean => value === null || value === undefined || (isText(value) && !value.trim());
const isNumeric = ({ type }: Shape): boolean => type === 'number' || type === 'integer';
const isFields = (value: unknown): value is Fields => typeof value === 'object' && !!value && !Array.isArray(value);
const fieldAt = (path: Path): string => path.findLast(isText) ?? '';

function soleKeyOf(value: unknown): string | undefined {
  const keys = isFields(value) ? Object.keys(value) : [];
  return keys.length === 1 ? keys[0] : undefined;
}

function placeOf(path: Path): string {
  const steps = path.map((step) => (isText(step) ? `.${step}` : `[${step}]`));
  return steps.join('').slice(1) || 'The input';
}
