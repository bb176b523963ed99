import { scriptFailure } from '../../../src-shared/failure';
import { bind, callback } from '../native/binding';
import type { ClipboardLoan } from '../native/system';
import { SERVICES } from './accessibility';
import { bytesOf, cf, itemsOf, owning, type Ref, refFrom, textOf, word } from './foundation';

const board = bind(SERVICES, [
  'int32_t PasteboardCreate(Ref name, void *board)',
  'uint32_t PasteboardSynchronize(Ref board)',
  'int32_t PasteboardClear(Ref board)',
  'int32_t PasteboardGetItemCount(Ref board, void *count)',
  'int32_t PasteboardGetItemIdentifier(Ref board, long index, void *item)',
  'int32_t PasteboardCopyItemFlavors(Ref board, uintptr_t item, void *flavours)',
  'int32_t PasteboardCopyItemFlavorData(Ref board, uintptr_t item, Ref flavour, void *data)',
  'int32_t PasteboardPutItemFlavor(Ref board, uintptr_t item, Ref flavour, Ref data, uint32_t flags)',
  'int32_t PasteboardSetPromiseKeeper(Ref board, intptr_t keeper, void *data)',
]);

const TEXT = 'public.utf8-plain-text';
/** Clipboard managers have agreed to keep nothing that comes with these. */
const PRIVATE = ['org.nspasteboard.TransientType', 'org.nspasteboard.ConcealedType'];
const [MODIFIED, CLIENT_IS_OWNER] = [1, 2];

type Item = [flavour: string, data: Buffer][];

let render: (() => void) | undefined;
let keeper: bigint | undefined;
/** Kept for good: each reference is told whether the clipboard has changed since that one last asked. */
let watched: Ref = null;
let changes = 0;

function openClipboard(): Ref {
  return refFrom((out) => board.PasteboardCreate(word('com.apple.pasteboard.clipboard'), out));
}

export function clipboardChanges(): number | undefined {
  watched ??= openClipboard();
  if (!watched) return undefined;
  return (changes += board.PasteboardSynchronize(watched) & MODIFIED);
}

/** The text is only promised, so that its being asked for tells when the clipboard can be put back. */
export function lendClipboard(text: string): ClipboardLoan {
  const clipboard = openClipboard();
  if (!clipboard) throw scriptFailure('clipboard-busy', 'The clipboard cannot be opened.', 'Try again.');
  board.PasteboardSynchronize(clipboard);
  const saved = contents(clipboard);
  const put = (item: number, flavour: string, bytes: Buffer): unknown =>
    owning(cf.CFDataCreate(null, bytes, bytes.length), (data) =>
      board.PasteboardPutItemFlavor(clipboard, item, word(flavour), data, 0),
    );
  const clear = (): unknown => (board.PasteboardClear(clipboard), board.PasteboardSynchronize(clipboard));
  let isTaken = false;
  render = () => {
    put(1, TEXT, Buffer.from(text));
    isTaken = true;
  };
  keeper ??= callback('int32_t', ['void *', 'void *', 'void *', 'void *'], () => (render?.(), 0));
  clear();
  board.PasteboardSetPromiseKeeper(clipboard, keeper, null);
  for (const flavour of PRIVATE) put(1, flavour, Buffer.from('1'));
  board.PasteboardPutItemFlavor(clipboard, 1, word(TEXT), null, 0);
  return {
    isTaken: () => isTaken,
    end() {
      render = undefined;
      const isOurs = (board.PasteboardSynchronize(clipboard) & CLIENT_IS_OWNER) !== 0;
      if (isOurs) {
        clear();
        for (const [index, item] of saved.entries()) for (const [flavour, data] of item) put(index + 1, flavour, data);
      }
      cf.CFRelease(clipboard);
      return isOurs;
    },
  };
}

function contents(clipboard: Ref): Item[] {
  const count = Number(refFrom((out) => board.PasteboardGetItemCount(clipboard, out)));
  return Array.from({ length: count }, (_, index) => {
    const item = refFrom((out) => board.PasteboardGetItemIdentifier(clipboard, index + 1, out)) ?? 0;
    const read = (flavour: Ref): Item => {
      const data = owning(
        refFrom((out) => board.PasteboardCopyItemFlavorData(clipboard, item, flavour, out)),
        bytesOf,
      );
      return data ? [[textOf(flavour), data]] : [];
    };
    const flavours = refFrom((out) => board.PasteboardCopyItemFlavors(clipboard, item, out));
    return owning(flavours, (all) => itemsOf(all).flatMap(read)) ?? [];
  });
}
