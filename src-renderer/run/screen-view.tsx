import { memo, type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import type { Action } from '../../src-shared/action';
import { frameUrl } from '../../src-shared/bridge';
import type { Frame, Mark } from '../../src-shared/elements';
import { intersect, type Size } from '../../src-shared/geometry';
import { usePhrases } from '../state/store';
import { badgeAt, captionOf, cropOf, markAt, neighboursOf } from './framing';

const BADGE_HEIGHT = 13;

interface MarkProps {
  mark: Mark;
  /** The screen pixels in one pixel of the picture. */
  unit: number;
  kind: 'target' | 'numbered' | 'faint';
  among: readonly Mark[];
}

function MarkBox({ mark, unit, kind, among }: MarkProps): ReactNode {
  const width = 6 + 6 * String(mark.id).length;
  const badge =
    kind !== 'faint' && badgeAt(mark, { width: width * unit, height: BADGE_HEIGHT * unit }, 3 * unit, among);
  return (
    <g className="mark" data-kind={kind}>
      {kind === 'target' && <rect className="halo" {...mark.bounds} rx={2 * unit} />}
      <rect className="box" {...mark.bounds} rx={2 * unit} />
      {badge && (
        <g transform={`translate(${badge.x} ${badge.y}) scale(${unit})`}>
          <rect className="badge" width={width} height={BADGE_HEIGHT} rx={2} />
          <text x={width / 2} y={10}>
            {mark.id}
          </text>
        </g>
      )}
    </g>
  );
}

interface Props {
  runId: string;
  frame: Frame;
  action?: Action;
  allMarks: boolean;
  whole?: boolean;
  /** A mark chosen by keyboard, shown as if hovered. */
  chosen?: Mark;
  onPick?: (mark: Mark) => void;
}

/** An untouched screenshot under marks, both in screen pixels. A frame is swapped in only once it has loaded. */
export const ScreenView = memo(function ScreenView({
  runId,
  frame: wanted,
  action,
  allMarks,
  whole = false,
  chosen,
  onPick,
}: Props): ReactNode {
  const { picture } = usePhrases();
  const svg = useRef<SVGSVGElement>(null);
  const [size, setSize] = useState<Size>({ width: 408, height: 200 });
  const [loaded, setLoaded] = useState<{ runId: string; frame: Frame }>();
  const [missing, setMissing] = useState<string>();
  const [hovered, setHovered] = useState<Mark>();
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => entry?.contentRect.height && setSize(entry.contentRect));
    if (svg.current) observer.observe(svg.current);
    return () => observer.disconnect();
  }, []);

  const shown = loaded?.runId === runId && missing !== wanted.id ? loaded.frame : wanted;
  const crop = cropOf(shown, action, size, whole);
  const unit = crop.width / size.width;
  const { target, point, to } = action ?? {};
  const inSight = shown.marks.filter(({ id, bounds }) => id !== target?.id && intersect(bounds, crop));
  const others = target && !allMarks ? neighboursOf(inSight, target) : inSight;
  const labelled = hovered ?? chosen;
  return (
    <>
      <svg
        ref={svg}
        className="screen-view covering"
        viewBox={`${crop.x} ${crop.y} ${crop.width} ${crop.height}`}
        aria-label={picture.label}
        onPointerMove={({ nativeEvent: { offsetX, offsetY } }) =>
          setHovered(markAt(shown.marks, { x: crop.x + offsetX * unit, y: crop.y + offsetY * unit }))
        }
        onPointerLeave={() => setHovered(undefined)}
        onPointerUp={() => hovered && onPick?.(hovered)}
      >
        <g aria-hidden>
          {(shown.id === wanted.id ? [shown] : [wanted, shown]).map((frame) => (
            <image
              key={frame.id}
              {...frame.screen}
              href={frameUrl(runId, frame.id)}
              preserveAspectRatio="none"
              onLoad={() => setLoaded({ runId, frame })}
              onError={() => setMissing(frame.id)}
            />
          ))}
          {others.map((mark) => (
            <MarkBox
              key={mark.id}
              mark={mark}
              unit={unit}
              among={shown.marks}
              kind={allMarks || target ? 'numbered' : 'faint'}
            />
          ))}
          {target && <MarkBox mark={target} unit={unit} among={shown.marks} kind="target" />}
          {labelled && <rect className="hovered" {...labelled.bounds} rx={2 * unit} />}
          {point && to && <line className="path" x1={point.x} y1={point.y} x2={to.x} y2={to.y} />}
          {point && <circle className="point" cx={point.x} cy={point.y} r={5 * unit} />}
        </g>
      </svg>
      {missing === wanted.id && <p className="picture-note">{picture.missing}</p>}
      <output className="caption one-line">{labelled && captionOf(labelled)}</output>
    </>
  );
});
