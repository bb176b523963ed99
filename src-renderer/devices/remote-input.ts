import { type ComponentProps, type MouseEvent, type SyntheticEvent, useRef } from 'react';
import { type Handiwork, isPhone } from '../../src-shared/devices';
import type { Point, Rect } from '../../src-shared/geometry';
import { type Chord, parseChord } from '../../src-shared/keys';
import { chordOf, modifiersOf } from '../parts/shortcuts';
import { tell } from '../state/host';
import { APPS_KEYS } from '../state/offers';

const BUTTONS = ['left', 'middle', 'right'] as const;
/** In the overlay's pixels. */
const DRAG_FROM = 6;
const HOLD_FROM_MS = 500;
const HOLD_MS = 800;
const PIXELS_PER_NOTCH = 100;

export const pressOn = (device: string, chord: Chord): void =>
  tell('operate', { device, work: { kind: 'press', chord } });

/** Handlers for the element that shows `screen`. */
export function useRemotePointer(device: string, screen: Rect | undefined): ComponentProps<'textarea'> {
  const down = useRef<{ point: Point; x: number; y: number; at: number; leftAt?: number }>(undefined);
  const turned = useRef({ x: 0, y: 0 });
  if (!screen) return {};
  const send = (work: Handiwork): void => tell('operate', { device, work });
  const pointOf = ({ clientX, clientY, currentTarget }: MouseEvent): Point => {
    const box = currentTarget.getBoundingClientRect();
    const along = (part: number, size: number): number => Math.max(0, Math.min(size - 1, Math.floor(part * size)));
    return {
      x: screen.x + along((clientX - box.x) / box.width, screen.width),
      y: screen.y + along((clientY - box.y) / box.height, screen.height),
    };
  };
  return {
    onContextMenu: (event) => event.preventDefault(),
    onPointerDown(event) {
      event.currentTarget.setPointerCapture(event.pointerId);
      down.current = { point: pointOf(event), x: event.clientX, y: event.clientY, at: event.timeStamp };
    },
    onPointerMove(event) {
      const from = down.current;
      if (!from && !isPhone(device)) send({ kind: 'move', point: pointOf(event) });
      if (from && Math.hypot(event.clientX - from.x, event.clientY - from.y) >= DRAG_FROM) {
        from.leftAt ??= event.timeStamp;
      }
    },
    onMouseUp(event) {
      const from = down.current;
      const button = BUTTONS[event.button];
      down.current = undefined;
      // The middle button would paste the person's own selection.
      event.preventDefault();
      if (!from || !button) return;
      const { point } = from;
      const holding = modifiersOf(event);
      const isLong = (from.leftAt ?? event.timeStamp) - from.at >= HOLD_FROM_MS;
      if (from.leftAt !== undefined) send({ kind: 'drag', from: point, to: pointOf(event), holding, isSwipe: !isLong });
      else if (isLong && button === 'left') send({ kind: 'hold', point, ms: HOLD_MS });
      else send({ kind: 'click', point, button, holding, count: isPhone(device) ? 1 : Math.min(event.detail || 1, 3) });
    },
    onWheel(event) {
      const axis = Math.abs(event.deltaX) > Math.abs(event.deltaY) ? 'x' : 'y';
      turned.current[axis] += (axis === 'x' ? event.deltaX : event.deltaY) / PIXELS_PER_NOTCH;
      const notches = Math.round(turned.current[axis]);
      if (notches === 0) return;
      turned.current[axis] -= notches;
      const [back, forth] = axis === 'x' ? (['left', 'right'] as const) : (['up', 'down'] as const);
      const amount = Math.min(Math.abs(notches), 100);
      send({ kind: 'scroll', point: pointOf(event), direction: notches < 0 ? back : forth, amount });
    },
  };
}

/** Handlers for a field that stays empty. Text is taken from the field, so that input methods and dead keys work. */
export function useRemoteKeyboard(device: string): ComponentProps<'textarea'> {
  /** Ctrl+V pastes what was copied last: there, or else on the person's own desktop. */
  const copiedThere = useRef(false);
  const type = (text: string): void => {
    // A desktop's applications tell a key from pasted text.
    if (!isPhone(device) && /^[ -~]$/.test(text)) pressOn(device, parseChord(text));
    else if (text) tell('operate', { device, work: { kind: 'type', text, into: 'unknown' } });
  };
  const empty = ({ currentTarget: field }: SyntheticEvent<HTMLTextAreaElement>): void => {
    type(field.value);
    field.value = '';
  };
  return {
    onInput: (event) => event.nativeEvent.isComposing || empty(event),
    onCompositionEnd: empty,
    onBlur: () => (copiedThere.current = false),
    onKeyDown(event) {
      const chord = chordOf(event.nativeEvent);
      const isCommand = (event.ctrlKey || event.altKey || event.metaKey) && !event.getModifierState('AltGraph');
      const isText = !isCommand && (Array.from(event.key).length === 1 || event.key === 'Dead');
      if (!chord || isText || ['escape', 'capslock', APPS_KEYS].includes(chord)) return;
      if (/^(ctrl|super)\+v$/.test(chord) && !copiedThere.current) return;
      if (/^ctrl\+(shift\+)?[cx]$/.test(chord)) copiedThere.current = true;
      event.preventDefault();
      pressOn(device, parseChord(chord === 'shift+escape' ? 'escape' : chord));
    },
  };
}
