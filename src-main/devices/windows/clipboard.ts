import { scriptFailure } from '../../../src-shared/failure';
import { Progress } from '../../base/progress';
import { callback } from '../native/binding';
import type { ClipboardLoan } from '../native/system';
import { bytesAt, filled, gdi, kernel, pump, uint32, user, writeAt } from './win32';

const [CF_UNICODETEXT, CF_ENHMETAFILE] = [13, 14];
const [HWND_MESSAGE, GWLP_WNDPROC, WM_RENDERFORMAT, GMEM_MOVEABLE] = [-3, -4, 0x305, 2];
const OPEN_MS = 7000;
/** These keep a text out of the clipboard's history, the cloud, and well-behaved clipboard managers. */
const PRIVATE = ['ExcludeClipboardContentFromMonitorProcessing', 'Clipboard Viewer Ignore'];
/** They point at a live object of the last owner's, which ends with its ownership. */
const LIVE = ['DataObject', 'Ole Private Data'];

let render: (() => void) | undefined;
const procedure = callback(
  'intptr_t',
  ['intptr_t', 'uint32_t', 'uintptr_t', 'intptr_t'],
  (window: number, message: number, w: number, l: number) =>
    message === WM_RENDERFORMAT ? (render?.(), 0) : user.DefWindowProcW(window, message, w, l),
);

/** The text is only promised, so that its being asked for tells when the clipboard can be put back. */
export function lendClipboard(text: string): ClipboardLoan {
  const owner = user.CreateWindowExW(0, 'STATIC', '', 0, 0, 0, 0, 0, HWND_MESSAGE, 0, 0, 0);
  user.SetWindowLongPtrW(owner, GWLP_WNDPROC, procedure);
  let isTaken = false;
  let saved: [format: number, data: Buffer][] = [];
  render = () => {
    put(CF_UNICODETEXT, Buffer.from(`${text.replace(/\r\n?|\n/g, '\r\n')}\0`, 'utf16le'));
    isTaken = true;
  };
  const replace = (fill: () => void): void => {
    user.EmptyClipboard();
    fill();
    for (const name of PRIVATE) put(user.RegisterClipboardFormatW(name), uint32(0));
  };
  try {
    opened(owner, () => {
      saved = contents();
      replace(() => user.SetClipboardData(CF_UNICODETEXT, 0));
    });
  } catch (error) {
    user.DestroyWindow(owner);
    throw error;
  }
  return {
    isTaken: () => isTaken,
    end() {
      let isOurs = false;
      try {
        opened(owner, () => {
          isOurs = user.GetClipboardOwner() === owner;
          if (isOurs) replace(() => saved.forEach(([format, data]) => put(format, data)));
        });
        return isOurs;
      } finally {
        render = undefined;
        // Whoever copies next would wait on an owner that reads no messages.
        user.DestroyWindow(owner);
      }
    },
  };
}

/** Windows gives 0 to a process that may not see the clipboard. */
export function clipboardChanges(): number | undefined {
  return user.GetClipboardSequenceNumber() || undefined;
}

function opened(owner: number, work: () => void): void {
  for (const wait = Progress.within(OPEN_MS); !user.OpenClipboard(owner); pump(10)) {
    if (!wait.isOver) continue;
    throw scriptFailure('clipboard-busy', 'Another program is holding the clipboard.', 'Try again.');
  }
  try {
    work();
  } finally {
    user.CloseClipboard();
  }
}

/** Bitmaps, palettes and old metafiles are handles, which Windows makes anew from formats that are saved. */
function isHandle(format: number): boolean {
  return [2, 3, 9].includes(format) || (format >= 0x80 && format <= 0x8e) || (format >= 0x200 && format <= 0x3ff);
}

function contents(): [number, Buffer][] {
  const live = LIVE.map((name) => user.RegisterClipboardFormatW(name));
  const found: [number, Buffer][] = [];
  for (let format = 0; (format = user.EnumClipboardFormats(format));) {
    const data = isHandle(format) || live.includes(format) ? 0 : user.GetClipboardData(format);
    if (data && format === CF_ENHMETAFILE) {
      const size = gdi.GetEnhMetaFileBits(data, 0, null);
      found.push([format, filled(size, (bits) => gdi.GetEnhMetaFileBits(data, size, bits))]);
    } else if (data) {
      const address = kernel.GlobalLock(data);
      if (address) found.push([format, bytesAt(address, kernel.GlobalSize(data))]);
      kernel.GlobalUnlock(data);
    }
  }
  return found;
}

function put(format: number, data: Buffer): void {
  if (format === CF_ENHMETAFILE) return void user.SetClipboardData(format, gdi.SetEnhMetaFileBits(data.length, data));
  const memory = kernel.GlobalAlloc(GMEM_MOVEABLE, data.length);
  const address = kernel.GlobalLock(memory);
  if (!address) return;
  writeAt(address, data);
  kernel.GlobalUnlock(memory);
  user.SetClipboardData(format, memory);
}
