import { bind } from '../native/binding';
import { framework } from './foundation';

export const GRAPHICS = framework('CoreGraphics');

export const cg = bind(GRAPHICS, [
  'int32_t CGGetActiveDisplayList(uint32_t most, void *displays, void *count)',
  'CGRect CGDisplayBounds(uint32_t display)',
  'Ref CGDisplayCopyDisplayMode(uint32_t display)',
  'size_t CGDisplayModeGetPixelWidth(Ref mode)',
  'size_t CGDisplayModeGetWidth(Ref mode)',
  'Ref CGWindowListCopyWindowInfo(uint32_t options, uint32_t window)',
  'Ref CGWindowListCreateImageFromArray(CGRect bounds, Ref windows, uint32_t options)',
  'Ref CGColorSpaceCreateWithName(Ref name)',
  'Ref CGBitmapContextCreate(void *pixels, size_t width, size_t height, size_t bits, size_t rowBytes, Ref space, uint32_t form)',
  'void CGContextDrawImage(Ref context, CGRect place, Ref image)',
  'bool CGPreflightScreenCaptureAccess()',
  'bool CGRequestScreenCaptureAccess()',
  'Ref CGSessionCopyCurrentDictionary()',
  'Ref CGEventSourceCreate(int32_t state)',
  'uint64_t CGEventSourceFlagsState(int32_t state)',
  'bool CGEventSourceButtonState(int32_t state, uint32_t button)',
  'Ref CGEventCreate(Ref source)',
  'Ref CGEventCreateMouseEvent(Ref source, uint32_t kind, CGPoint place, uint32_t button)',
  'Ref CGEventCreateKeyboardEvent(Ref source, uint16_t key, bool isDown)',
  'Ref CGEventCreateScrollWheelEvent2(Ref source, uint32_t units, uint32_t wheels, int32_t first, int32_t second, int32_t third)',
  'void CGEventKeyboardSetUnicodeString(Ref event, ulong length, void *characters)',
  'void CGEventSetFlags(Ref event, uint64_t flags)',
  'uint64_t CGEventGetFlags(Ref event)',
  'void CGEventSetIntegerValueField(Ref event, uint32_t field, int64_t value)',
  'int64_t CGEventGetIntegerValueField(Ref event, uint32_t field)',
  'CGPoint CGEventGetLocation(Ref event)',
  'void CGEventPost(uint32_t place, Ref event)',
  'Ref CGEventTapCreate(uint32_t place, uint32_t order, uint32_t options, uint64_t kinds, intptr_t hear, void *data)',
  'void CGEventTapEnable(Ref tap, bool isOn)',
]);
