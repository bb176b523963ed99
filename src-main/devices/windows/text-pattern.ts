import { type Shared, takeString, takeVariant } from './com';
import type { Content } from '../trees/native/automation/elements';
import { inPieces, type TextRange } from '../quirks/word';

const DOCUMENT_RANGE = 7;
const RANGE = { clone: 3, compareEndpoints: 5, attribute: 9, text: 12, moveByUnit: 14, moveByRange: 15 };
const [START, END, UNIT_PAGE, IS_READ_ONLY, NO_LIMIT] = [0, 1, 5, 40_015, -1];

export async function contentOf(pattern: Shared, most?: number): Promise<Content> {
  const all = await pattern.object(DOCUMENT_RANGE);
  if (!all) throw new Error('The element gave no text.');
  const locked = await all.answer(RANGE.attribute, IS_READ_ONLY).then(takeVariant, () => undefined);
  const isReadOnly = typeof locked === 'boolean' ? locked : undefined;
  if (most === undefined) return { ...(await inPieces(rangeOf(all))), isReadOnly };
  const text = takeString(await all.answer(RANGE.text, most));
  return { text, isWhole: text.length < most, isReadOnly };
}

function rangeOf(range: Shared): TextRange {
  return {
    text: async () => takeString(await range.answer(RANGE.text, NO_LIMIT)),
    async takePages(count) {
      const piece = await range.object(RANGE.clone);
      if (!piece) throw new Error('The text gave no range.');
      await piece.call(RANGE.moveByRange, END, range, START);
      const moved = (await piece.answer(RANGE.moveByUnit, END, UNIT_PAGE, count)).readInt32LE();
      const isLast = moved < count || (await piece.answer(RANGE.compareEndpoints, END, range, END)).readInt32LE() >= 0;
      if (isLast) return undefined;
      await range.call(RANGE.moveByRange, START, piece, END);
      return rangeOf(piece);
    },
  };
}
