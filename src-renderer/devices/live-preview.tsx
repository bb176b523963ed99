import { type ReactNode, useState } from 'react';
import type { Action } from '../../src-shared/action';
import type { Rect } from '../../src-shared/geometry';
import { Icon } from '../parts/icon';
import { watch } from '../state/devices';
import { usePhrases } from '../state/store';
import { LivePicture } from './live-picture';

const EVERY_MS = 250;
const HEIGHT = 254;

interface Props {
  device: string;
  action?: Action;
  onProblem: () => void;
}

/** The run panel's picture of another device, with the target of the step under way. It opens the whole view. */
export function LivePreview({ device, action, onProblem }: Props): ReactNode {
  const { devices } = usePhrases();
  const [screen, setScreen] = useState<Rect>();
  const target = action?.target?.bounds;
  const viewBox = screen && `${screen.x} ${screen.y} ${screen.width} ${screen.height}`;
  return (
    <button
      type="button"
      className="picture live-preview"
      style={{ flexBasis: HEIGHT }}
      data-side="action"
      title={devices.watch}
      onClick={() => watch(device)}
    >
      <span className="unseen">{devices.watch}</span>
      <LivePicture device={device} everyMs={EVERY_MS} maxHeight={HEIGHT} onPicture={setScreen} onProblem={onProblem} />
      {!screen && <span className="picture-note" />}
      {screen && target && (
        <svg className="screen-view covering" viewBox={viewBox} aria-hidden>
          <g data-kind="target">
            <rect className="halo" {...target} />
            <rect className="box" {...target} />
          </g>
        </svg>
      )}
      <span className="picture-tools" aria-hidden>
        <span>{devices.live}</span>
        <span className="icon-button">
          <Icon name="enlarge" />
        </span>
      </span>
    </button>
  );
}
