import { centre, contains, grown, isInside, type Rect, sameRect } from '../../../src-shared/geometry';
import type { CheckResult } from '../../../src-shared/plan';
import { type Box, boxesOf, fieldsOf } from '../../screen/bare/boxes';
import { type Content, contentOf } from '../../screen/bare/content';
import { Ink, isCaret } from '../../screen/bare/ink';
import { CARET_WIDTH, Snapshot } from '../../screen/bare/snapshot';
import { quote } from '../../screen/control';
import type { VerbContext } from '../context';
import { isHidden, judge } from './ocr-match';

/** A wrong reading is held against a field only once it has lasted this long, which is also a blink of the caret. */
const READ_BACK_MS = 1500;
/** A code may be spread over this many boxes. More that change at once are a page that has moved. */
const MOST_FIELDS = 10;
/** These may draw no more than a caret does. */
const SLIGHT = /^\s*[^\p{L}\p{N}]?\s*$|^\s*[ilIj1]\s*$/u;

export interface Typed {
  text: string;
  windowId: string;
  /** The window just before the text was typed. */
  before: Snapshot;
  /** The field is to hold nothing else. */
  isWhole: boolean;
  /** A place in the field, where it is known. */
  place?: Rect;
  /** The window before its old text was selected, if it was seen to be. */
  original?: Snapshot;
}

interface PixelResult extends Pick<CheckResult, 'status' | 'observed'> {
  /** The box that it is about, while it is only a guess that this has the keyboard. */
  guessed?: Box;
}

const unknown = (observed: string): PixelResult => ({ status: 'unknown', observed });

/** Reads typed text back from a window's pixels. */
export async function readBackPixels(context: VerbContext, typed: Typed): Promise<CheckResult> {
  const { sight, until } = context;
  let last: Snapshot | undefined;
  const gone = unknown('The window closed or moved as it was typed into.');
  let finding = gone;
  let sawCaret = false;
  await until(READ_BACK_MS, async () => {
    const [earlier, now] = [last, await Snapshot.of(sight, typed.windowId)];
    if (!now || !sameRect(now.rect, typed.before.rect)) return (finding = gone);
    last = now;
    if (earlier && !now.changeSince(earlier)) return undefined;
    finding = await examine(context, typed, now);
    const box = finding.guessed;
    sawCaret ||= Boolean(box && (new Ink(now, box).findCaret() ?? isCaret(earlier && now.changeSince(earlier, box))));
    return finding.status === 'failed' ? undefined : finding;
  });
  // A box without the caret may be a total or a message, and the field itself may have no box.
  const status = finding.guessed && !sawCaret ? 'unknown' : finding.status;
  const expected = `The field ${typed.isWhole ? 'holds' : 'gains'} ${quote(sight.redactor.text(typed.text))}.`;
  return { status, expected, observed: finding.observed, method: 'pixels' };
}

async function examine(context: VerbContext, typed: Typed, now: Snapshot): Promise<PixelResult> {
  const { text, before, place } = typed;
  // What has only just come up is a list of suggestions or a message. A field that has moved cannot be compared.
  const wasThere = (box: Box): boolean =>
    boxesOf(before).some((old) => isInside(old, grown(box, 2)) && isInside(box, grown(old, 2)));
  const fields = fieldsOf(now).filter(wasThere);
  const changed = fields.filter((box) => hasChanged(now, before, box));
  const own = place && fields.find((box) => contains(box, centre(place)));
  if (changed.length > MOST_FIELDS) return unknown('Too much changed to tell which field took the text.');
  const candidates = own ? [own] : changed;
  if (candidates.length === 0) return examineChange(context, typed, now);
  const findings = await Promise.all(candidates.map((box) => examineField(context, typed, now, box)));
  const passed = findings.find(({ status }) => status === 'passed');
  if (passed) return passed;
  if (changed.length > 1 && (!own || changed.includes(own)) && isInOneRow(changed))
    return examineRow(context, text, now, changed);
  const doubtful = findings.find(({ status }) => status === 'unknown');
  const index = Math.max(
    0,
    candidates.findIndex((box) => new Ink(now, box).findCaret()),
  );
  return doubtful ?? { ...(findings[index] ?? unknown('')), guessed: own ? undefined : candidates[index] };
}

/** For a field that has no box: what has changed may be just the text. */
async function examineChange({ sight, progress }: VerbContext, typed: Typed, now: Snapshot): Promise<PixelResult> {
  const { text, before, isWhole, original } = typed;
  const change = now.changeSince(before);
  if (!change || change.width <= CARET_WIDTH) {
    // A game or a password prompt shows nothing of what it is given, but then it has no fields either.
    const hasFields = fieldsOf(now).some(({ isFramed }) => isFramed);
    if (!hasFields || SLIGHT.test(text) || isWhole || !now.shows(now.rect))
      return unknown('Nothing in the window changed.');
    return { status: 'failed', observed: 'No field shows the text, and nothing in the window changed.' };
  }
  const box = { ...change, fill: before.at(centre(change).x, change.y), isFramed: false };
  const content = (!isWhole || original) && (await contentOf(sight.reader, now, box, undefined, progress.signal));
  if (content && judge(text, content) === 'passed') return { status: 'passed', observed: 'The window shows it.' };
  return unknown('No field can be made out in the pixels.');
}

/** By more than its caret. */
function hasChanged(now: Snapshot, before: Snapshot, box: Box): boolean {
  return (now.changeSince(before, box)?.width ?? 0) > CARET_WIDTH;
}

async function examineField(context: VerbContext, typed: Typed, now: Snapshot, box: Box): Promise<PixelResult> {
  const { sight, progress } = context;
  const { text, before, isWhole } = typed;
  if (!now.shows(box)) return unknown('Something covers the field.');
  const isSlight = SLIGHT.test(text);
  if (!hasChanged(now, before, box) && !isSlight && !isWhole)
    return { status: 'failed', observed: 'It did not change.' };
  const content = await contentOf(sight.reader, now, box, isWhole ? undefined : before, progress.signal);
  if (!content) return unknown('It shows too many lines to read.');
  const observed = `It shows ${quote(sight.redactor.text(content.text), 160)}.`;
  if (text.trim() === '') {
    // What an emptied field shows may be a hint.
    return isWhole && text === '' && content.marks === 0
      ? { status: 'passed', observed: 'It does.' }
      : unknown(observed);
  }
  if (content.marks === 0 && !isSlight) return { status: 'failed', observed: 'It is empty.' };
  const old = isWhole ? undefined : await oldText(context, before, now, box);
  const status = judge(text, content, old);
  if (status === 'passed') return { status, observed: 'It does.' };
  // An editor that fills its window may show line numbers, and has no box to tell them from its text.
  if (status === 'failed' && box.isFramed && !isSlight && !isAdorned(typed, now, box, content))
    return { status, observed };
  return unknown(
    isHidden(content)
      ? 'It hides its text.'
      : `${observed} ${content.isFull ? 'More may be scrolled out of it.' : 'That may be misread.'}`,
  );
}

/** Undefined for a field that was empty, which is then to hold nothing else. */
async function oldText(
  { sight, progress }: VerbContext,
  before: Snapshot,
  now: Snapshot,
  box: Box,
): Promise<string | undefined> {
  if (!new Ink(before, box).withoutCaret().bounds()) return undefined;
  return (await contentOf(sight.reader, before, box, now, progress.signal))?.text ?? '';
}

/** A unit or a prefix is in the field before and after, and was not selected along with the old text. */
function isAdorned({ text, before, original }: Typed, now: Snapshot, box: Box, content: Content): boolean {
  const [line, other] = new Ink(before, box).withoutCaret().lines();
  if (!original || !line || other || !content.text.includes(text)) return false;
  return !hasChanged(now, original, { ...box, ...line }) && new Ink(now, box).withoutCaret().lines().length === 1;
}

function isInOneRow([first, ...others]: Box[]): boolean {
  return others.every(({ y, height }) => first && Math.abs(y - first.y) < height / 2);
}

/** A code or a telephone number that is spread over several boxes. */
async function examineRow(
  { sight, progress }: VerbContext,
  text: string,
  now: Snapshot,
  boxes: Box[],
): Promise<PixelResult> {
  const row = boxes.toSorted((a, b) => a.x - b.x);
  const contents = await Promise.all(row.map((box) => contentOf(sight.reader, now, box, undefined, progress.signal)));
  const seen = contents.map((content) => content?.text ?? '').join('');
  if (seen.replace(/\s/g, '') === text.replace(/\s/g, ''))
    return { status: 'passed', observed: `It is spread over ${row.length} boxes.` };
  return unknown(`${row.length} boxes changed, and show ${quote(sight.redactor.text(seen))}.`);
}
