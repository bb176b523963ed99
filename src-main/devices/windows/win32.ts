import type { Point, Rect } from '../../../src-shared/geometry';
import { bind } from '../native/binding';

// Structures are buffers, laid out as in 64-bit Windows. Constants have the names that they have in its headers.

export const user = bind('user32.dll', [
  'intptr_t SetThreadDpiAwarenessContext(intptr_t context)',
  'int SetProcessDpiAwarenessContext(intptr_t context)',
  'uint32_t GetDpiForWindow(intptr_t window)',
  'int GetSystemMetrics(int index)',
  'int EnumWindows(intptr_t each, intptr_t data)',
  'int EnumChildWindows(intptr_t parent, intptr_t each, intptr_t data)',
  'intptr_t GetWindow(intptr_t window, uint32_t relation)',
  'intptr_t GetAncestor(intptr_t window, uint32_t relation)',
  'intptr_t GetDlgItem(intptr_t window, int id)',
  'intptr_t GetMenu(intptr_t window)',
  'intptr_t GetForegroundWindow()',
  'intptr_t GetLastActivePopup(intptr_t window)',
  'intptr_t WindowFromPoint(int64_t point)',
  'intptr_t MonitorFromPoint(int64_t point, uint32_t otherwise)',
  'int IsWindowVisible(intptr_t window)',
  'int IsWindowEnabled(intptr_t window)',
  'int IsIconic(intptr_t window)',
  'int IsHungAppWindow(intptr_t window)',
  'int GetWindowLongW(intptr_t window, int index)',
  'intptr_t SetWindowLongPtrW(intptr_t window, int index, intptr_t value)',
  'int GetWindowRect(intptr_t window, void *rect)',
  'int ClientToScreen(intptr_t window, void *point)',
  'int GetClassNameW(intptr_t window, void *text, int size)',
  'int InternalGetWindowText(intptr_t window, void *text, int size)',
  'uint32_t GetWindowThreadProcessId(intptr_t window, void *pid)',
  'int GetGUIThreadInfo(uint32_t thread, void *info)',
  'int SetForegroundWindow(intptr_t window)',
  'int BringWindowToTop(intptr_t window)',
  'int ShowWindowAsync(intptr_t window, int how)',
  'int AttachThreadInput(uint32_t thread, uint32_t to, int attach)',
  'int PostMessageW(intptr_t window, uint32_t message, uintptr_t w, intptr_t l)',
  'intptr_t SendMessageTimeoutW(intptr_t window, uint32_t message, uintptr_t w, void *l, uint32_t flags, uint32_t ms, void *result)',
  'int SetWindowDisplayAffinity(intptr_t window, uint32_t affinity)',
  'int GetWindowDisplayAffinity(intptr_t window, void *affinity)',
  'intptr_t OpenInputDesktop(uint32_t flags, int inherit, uint32_t access)',
  'int GetUserObjectInformationW(intptr_t object, int index, void *info, uint32_t size, void *needed)',
  'int CloseDesktop(intptr_t desktop)',
  'intptr_t GetDC(intptr_t window)',
  'int ReleaseDC(intptr_t window, intptr_t dc)',
  'uint32_t SendInput(uint32_t count, void *inputs, int size)',
  'int16_t GetAsyncKeyState(int key)',
  'uint32_t GetDoubleClickTime()',
  'intptr_t GetKeyboardLayout(uint32_t thread)',
  'int16_t VkKeyScanExW(uint16_t character, intptr_t layout)',
  'uint32_t MapVirtualKeyW(uint32_t code, uint32_t how)',
  'intptr_t SetWindowsHookExW(int kind, intptr_t hook, intptr_t module, uint32_t thread)',
  'intptr_t CallNextHookEx(intptr_t hook, int code, uintptr_t w, intptr_t l)',
  'uint32_t MsgWaitForMultipleObjects(uint32_t count, void *handles, int all, uint32_t ms, uint32_t mask)',
  'int PeekMessageW(void *message, intptr_t window, uint32_t least, uint32_t most, uint32_t remove)',
  'intptr_t DispatchMessageW(void *message)',
  'intptr_t CreateWindowExW(uint32_t ex, str16 kind, str16 title, uint32_t style, int x, int y, int width, int height, intptr_t parent, intptr_t menu, intptr_t module, intptr_t data)',
  'int DestroyWindow(intptr_t window)',
  'intptr_t DefWindowProcW(intptr_t window, uint32_t message, uintptr_t w, intptr_t l)',
  'int OpenClipboard(intptr_t owner)',
  'int CloseClipboard()',
  'int EmptyClipboard()',
  'intptr_t GetClipboardOwner()',
  'uint32_t GetClipboardSequenceNumber()',
  'uint32_t EnumClipboardFormats(uint32_t after)',
  'uint32_t RegisterClipboardFormatW(str16 name)',
  'intptr_t GetClipboardData(uint32_t format)',
  'intptr_t SetClipboardData(uint32_t format, intptr_t data)',
]);

export const kernel = bind('kernel32.dll', [
  'intptr_t GetModuleHandleW(str16 name)',
  'uint32_t GetCurrentThreadId()',
  'uint32_t GetLastError()',
  'intptr_t OpenProcess(uint32_t access, int inherit, uint32_t pid)',
  'int QueryFullProcessImageNameW(intptr_t process, uint32_t flags, void *name, void *size)',
  'int CloseHandle(intptr_t handle)',
  'intptr_t GlobalAlloc(uint32_t flags, size_t size)',
  'intptr_t GlobalLock(intptr_t memory)',
  'int GlobalUnlock(intptr_t memory)',
  'size_t GlobalSize(intptr_t memory)',
]);

export const security = bind('advapi32.dll', [
  'int OpenProcessToken(intptr_t process, uint32_t access, void *token)',
  'int GetTokenInformation(intptr_t token, int kind, void *info, uint32_t size, void *needed)',
]);

export const gdi = bind('gdi32.dll', [
  'intptr_t CreateCompatibleDC(intptr_t dc)',
  'intptr_t CreateDIBSection(intptr_t dc, void *info, uint32_t usage, void *bits, intptr_t section, uint32_t offset)',
  'intptr_t SelectObject(intptr_t dc, intptr_t object)',
  'int BitBlt(intptr_t to, int x, int y, int width, int height, intptr_t from, int fromX, int fromY, uint32_t how)',
  'int GdiFlush()',
  'int DeleteObject(intptr_t object)',
  'int DeleteDC(intptr_t dc)',
  'uint32_t GetEnhMetaFileBits(intptr_t picture, uint32_t size, void *bits)',
  'intptr_t SetEnhMetaFileBits(uint32_t size, void *bits)',
]);

export const dwm = bind('dwmapi.dll', [
  'int DwmGetWindowAttribute(intptr_t window, uint32_t attribute, void *value, uint32_t size)',
]);

const reading = bind('ntdll.dll', ['void RtlMoveMemory(void *to, intptr_t from, size_t size)']);
const writing = bind('ntdll.dll', ['void RtlMoveMemory(intptr_t to, void *from, size_t size)']);

/** A copy: Electron allows no buffer over foreign memory. */
export function bytesAt(address: number, size: number): Buffer {
  const bytes = Buffer.alloc(size);
  reading.RtlMoveMemory(bytes, address, size);
  return bytes;
}

export function writeAt(address: number, bytes: Buffer): void {
  writing.RtlMoveMemory(address, bytes, bytes.length);
}

/** What a function writes to a parameter of this size. */
export function filled(size: number, fill: (buffer: Buffer) => unknown): Buffer {
  const buffer = Buffer.alloc(size);
  fill(buffer);
  return buffer;
}

export function handleFrom(fill: (buffer: Buffer) => unknown): number {
  return Number(filled(8, fill).readBigInt64LE());
}

export function textFrom(fill: (buffer: Buffer, characters: number) => unknown, characters = 1024): string {
  return filled(2 * characters, (buffer) => fill(buffer, characters))
    .toString('utf16le')
    .replace(/\0.*/s, '');
}

export function rectOf(rect: Buffer): Rect {
  const { x, y } = pointOf(rect);
  return { x, y, width: rect.readInt32LE(8) - x, height: rect.readInt32LE(12) - y };
}

export function pointOf(point: Buffer): Point {
  return { x: point.readInt32LE(0), y: point.readInt32LE(4) };
}

/** A POINT that is passed by value travels as one 64-bit number. */
export function packed({ x, y }: Point): bigint {
  return filled(8, (point) => (point.writeInt32LE(x, 0), point.writeInt32LE(y, 4))).readBigInt64LE();
}

export function uint32(value: number): Buffer {
  return filled(4, (buffer) => buffer.writeUInt32LE(value));
}

/** Hooks and window procedures are called only from within this. */
export function pump(ms: number): void {
  const [QS_ALLINPUT, PM_REMOVE] = [0x04ff, 1];
  const message = Buffer.alloc(48);
  user.MsgWaitForMultipleObjects(0, null, 0, ms, QS_ALLINPUT);
  while (user.PeekMessageW(message, 0, 0, 0, PM_REMOVE)) user.DispatchMessageW(message);
}
