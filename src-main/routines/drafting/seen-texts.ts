import type { RunEvent } from '../../../src-shared/events';
import type { Shown } from '../../../src-shared/trace';
import { CELL_NAME } from '../../screen/control';
import { quoted } from './syntax';
import { holds } from './values';

/**
 * `record`: a cell of a table of data. `text`: other content. `label`: a word of the application, such as a button's.
 * `report`: what OSCAR told of a check or an error.
 */
export type SeenKind = 'record' | 'text' | 'label' | 'report';

interface SeenText {
  text: string;
  kind: SeenKind;
  /** How many scripts had begun by then. */
  after: number;
}

const CONTENT = /^(heading|paragraph|text|status|alert|tooltip|listitem|treeitem|link|row|rowheader|cell|generic)$/;
/** An entry of a list that is this long is a message or the like, and not a way through the application. */
const WORDY = /(\S+\s+){4}\S/;

function textsOf({ role, name, value, inRecord }: Shown['controls'][number]): Omit<SeenText, 'after'>[] {
  const isSheetCell = role === 'cell' && CELL_NAME.test(name);
  const isRecord = inRecord === true || isSheetCell || (/^(listitem|row)$/.test(role) && WORDY.test(name));
  const content = isRecord ? 'record' : 'text';
  return [
    ...(isSheetCell ? [] : [{ text: name, kind: CONTENT.test(role) ? content : 'label' } as const]),
    ...(value && value !== name ? [{ text: value, kind: role === 'combobox' ? 'label' : content } as const] : []),
  ];
}

/** Follows a run's events, and keeps the texts that the planner has had before it. */
export class SeenTexts {
  /** False for a record that does not say what the planner was shown, as those of the first release do not. */
  isKnown = false;
  private readonly told: SeenText[] = [];
  private untold: SeenText[] = [];
  private readonly scripts: string[] = [];

  /** What came after the planner's last turn cannot be in its code. */
  get all(): SeenText[] {
    return this.isKnown ? this.told : this.untold;
  }

  hear(event: RunEvent): void {
    const note = (text: string, kind: SeenKind): void =>
      void this.untold.push({ text, kind, after: this.scripts.length });
    if (event.type === 'script.started') this.scripts.push(event.code);
    else if (event.type === 'verified') note(event.result.observed, 'report');
    else if (event.type === 'script.log') {
      note(event.text, 'text');
      for (const line of event.text.split('\n').slice(1))
        if (line.includes('\t')) for (const cell of line.split('\t')) note(cell, 'record');
    } else if (event.type === 'shown') {
      const { controls, titles, texts } = event.shown;
      for (const { text, kind } of controls.flatMap(textsOf)) note(text, kind);
      for (const title of titles) note(title, 'label');
      for (const text of texts) note(text.replace(/\\[nt]/g, '\n'), 'text');
      for (const one of this.untold) this.told.push(one);
      this.untold = [];
      this.isKnown = true;
    }
  }

  /** Those from before any script spelled the value out. A later one may only show what the planner wrote itself. */
  before(value: string, kinds: readonly SeenKind[]): SeenText[] {
    const spellings = [value, quoted(value).slice(1, -1)];
    const written = this.scripts.findIndex((code) => spellings.some((one) => holds(code, one)));
    return this.all.filter(({ kind, after }) => kinds.includes(kind) && (written < 0 || after <= written));
  }

  /** Those of them that hold it, in any letter case. */
  of(value: string, kinds: readonly SeenKind[]): SeenText[] {
    const plain = (text: string): string => text.toLowerCase().replace(/\s+/g, ' ');
    const sought = plain(value);
    return this.before(value, kinds).filter(({ text }) => plain(text).includes(sought) && holds(plain(text), sought));
  }
}
