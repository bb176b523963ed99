import type { Archive } from './archive';

/** A paragraph's place in a list, as far as it or its style gives one. */
export interface ListPlace {
  list?: string;
  level?: number;
}

interface Level {
  start: number;
  format: string;
  /** Such as "%1.%2)". */
  template: string;
}

const ROMAN = { m: 1000, cm: 900, d: 500, cd: 400, c: 100, xc: 90, l: 50, xl: 40, x: 10, ix: 9, v: 5, iv: 4, i: 1 };

function roman(number: number): string {
  const [letters, value] = Object.entries(ROMAN).find(([, worth]) => worth <= number) ?? [];
  return letters && value ? letters + roman(number - value) : '';
}

function spell(number: number, format: string): string {
  if (number < 1 || number >= 4000 || !/Letter|Roman/.test(format)) return String(number);
  const text = format.endsWith('Roman')
    ? roman(number)
    : String.fromCharCode(97 + ((number - 1) % 26)).repeat(Math.ceil(number / 26));
  return format.startsWith('upper') ? text.toUpperCase() : text;
}

/** Word stores no "3." before a list's third item. The function that this gives counts, paragraph by paragraph. */
export function listLabels(archive: Archive, main: string): (place: ListPlace) => string {
  // Lists that share a definition go on counting, unless one restarts a level.
  type Definition = { levels: Level[]; counts: number[] };
  const definitions = new Map<string | undefined, Definition>();
  const lists = new Map<string | undefined, { definition?: Definition; restarts: Map<number, number> }>();
  let definition: Definition = { levels: [], counts: [] };
  let level: Level = { start: 1, format: '', template: '' };
  let listId: string | undefined;
  let depth = 0;
  archive.walkRelated(main, 'numbering', {
    open(element, { abstractNumId, numId, ilvl, val = '' }, parents) {
      if (ilvl) depth = Number(ilvl);
      if (element === 'abstractNum') definitions.set(abstractNumId, (definition = { levels: [], counts: [] }));
      if (element === 'lvl') level = { start: 1, format: 'decimal', template: '' };
      if (element === 'lvl' && parents.at(-1) === 'abstractNum') definition.levels[depth] = level;
      if (element === 'start') level.start = Number(val);
      if (element === 'numFmt') level.format = val;
      if (element === 'lvlText') level.template = val;
      if (element === 'num') listId = numId;
      if (element === 'abstractNumId') lists.set(listId, { definition: definitions.get(val), restarts: new Map() });
      if (element === 'startOverride') lists.get(listId)?.restarts.set(depth, Number(val));
    },
  });

  return ({ list: id, level: at = 0 }) => {
    const list = lists.get(id);
    const own = list?.definition?.levels[at];
    if (!list?.definition || !own?.template || at > 8) return '';
    const { levels, counts } = list.definition;
    counts[at] = list.restarts.get(at) ?? (counts[at] ?? own.start - 1) + 1;
    counts.length = at + 1;
    list.restarts.delete(at);
    const label = own.template.replace(/%(\d)/g, (_, digit: string) => {
      const { start, format } = levels[Number(digit) - 1] ?? own;
      return spell(counts[Number(digit) - 1] ?? start, format);
    });
    return `${'  '.repeat(at)}${own.format === 'bullet' ? '-' : label} `;
  };
}
