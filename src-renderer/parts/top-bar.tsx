import { type PointerEvent, type ReactNode, useRef } from 'react';
import { tell } from '../state/host';

/** The top of every surface, by which the overlay is dragged. */
export function TopBar({ children }: { children: ReactNode }): ReactNode {
  const drag = useRef<{ x: number; y: number; moved: boolean }>(undefined);
  const grab = (event: PointerEvent): void => {
    if (event.button !== 0 || (event.target as Element).closest('button, textarea, label')) return;
    // Keeps the caret where it is.
    event.preventDefault();
    event.currentTarget.setPointerCapture(event.pointerId);
    drag.current = { x: event.screenX, y: event.screenY, moved: false };
  };
  const follow = ({ screenX: x, screenY: y }: PointerEvent): void => {
    if (!drag.current) return;
    tell('move', { x: x - drag.current.x, y: y - drag.current.y });
    drag.current = { x, y, moved: true };
  };
  const drop = (): void => {
    if (drag.current?.moved) tell('rememberPlace');
    drag.current = undefined;
  };
  return (
    <header className="top-bar" onPointerDown={grab} onPointerMove={follow} onLostPointerCapture={drop}>
      {children}
    </header>
  );
}
