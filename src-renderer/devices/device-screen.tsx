import { type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import { BACKGROUND, isPhone } from '../../src-shared/devices';
import type { Problem } from '../../src-shared/failure';
import type { Rect } from '../../src-shared/geometry';
import { Confirmation } from '../parts/confirmation';
import { Button } from '../parts/controls';
import { Ring } from '../parts/icon';
import { Feedback, Notice } from '../parts/notices';
import { headlineOf } from '../run/headline';
import { PauseButton } from '../run/run-buttons';
import { BackBar } from '../screens/bars';
import { closeBackground, deviceName, stopWatching } from '../state/devices';
import { APPS_KEYS } from '../state/offers';
import { liveRunOf, update, useOverlay, usePhrases } from '../state/store';
import { LivePicture } from './live-picture';
import { pressOn, useRemoteKeyboard, useRemotePointer } from './remote-input';

const EVERY_MS = 60;
/** The top bar, the footer and the borders. */
const CHROME = { width: 2, height: 99 };
const TALLEST = 900;

function Remote({ device }: { device: string }): ReactNode {
  const { devices, run } = usePhrases();
  const name = useOverlay((state) => deviceName(state, device));
  const room = useOverlay((state) => state.room);
  const opened = useOverlay((state) => state.opened);
  const [screen, setScreen] = useState<Rect>();
  const [isBlank, setBlank] = useState(false);
  const [problem, setProblem] = useState<Problem>();
  const field = useRef<HTMLTextAreaElement>(null);
  const pointer = useRemotePointer(device, screen);
  const keyboard = useRemoteKeyboard(device);
  const isReady = screen !== undefined && !problem;
  useLayoutEffect(() => field.current?.focus(), [opened, isReady]);
  if (problem) {
    return (
      <Notice {...problem} tone="bad">
        <Button look="chip" onClick={() => setProblem(undefined)}>
          {run.again}
        </Button>
      </Notice>
    );
  }
  const { width, height } = screen ?? (isPhone(device) ? { width: 1080, height: 2400 } : { width: 1280, height: 800 });
  const fits = [(room.width - CHROME.width) / width, (Math.min(room.height, TALLEST) - CHROME.height) / height];
  const scale = Math.min(1, ...fits);
  return (
    <div className="remote" style={{ width: Math.floor(width * scale), height: Math.floor(height * scale) }}>
      <LivePicture
        device={device}
        everyMs={EVERY_MS}
        onPicture={(rect, blank) => {
          setScreen(rect);
          setBlank(blank);
        }}
        onProblem={setProblem}
        aria-hidden
      />
      {isBlank && device === BACKGROUND && <p className="picture-note">{devices.empty}</p>}
      {screen ? (
        <textarea ref={field} className="covering" aria-label={devices.input(name)} {...pointer} {...keyboard} />
      ) : (
        <p className="picture-note">
          <span className="patient">{devices.connecting}</span>
        </p>
      )}
    </div>
  );
}

function Controls({ device, isDriven }: { device: string; isDriven: boolean }): ReactNode {
  const { devices } = usePhrases();
  const live = useOverlay((state) => state.live);
  const [confirming, setConfirming] = useState(false);
  const answers = { confirm: () => void closeBackground(), cancel: () => setConfirming(false) };
  const question = `${devices.confirm} ${devices.loses}`;
  if (confirming) return <Confirmation question={question} label={devices.close} {...answers} />;
  const keys = isPhone(device) ? Object.entries(devices.buttons) : [];
  return (
    // The keyboard stays with the device when a button is clicked.
    <footer className="footer" onPointerDown={(event) => event.preventDefault()}>
      <Button look="chip" keys={APPS_KEYS} onClick={() => update({ palette: 'apps' })}>
        {devices.launch}
      </Button>
      {keys.map(([key, label]) => (
        <Button key={key} look="chip" onClick={() => pressOn(device, { modifiers: [], key })}>
          {label}
        </Button>
      ))}
      {device === BACKGROUND && (
        <>
          <span className="one-line quiet fill">{isDriven ? devices.takesOver : devices.unrecorded}</span>
          {!live && (
            <Button look="plain" onClick={() => setConfirming(true)}>
              {devices.close}
            </Button>
          )}
          <Button look="plain" keys="shift+escape" onClick={() => pressOn(device, { modifiers: [], key: 'escape' })}>
            {devices.sendEscape}
          </Button>
          <Button look="plain" keys="escape" onClick={stopWatching}>
            {devices.leave}
          </Button>
        </>
      )}
    </footer>
  );
}

/** Another device's screen, to watch and to use. */
export function DeviceScreen(): ReactNode {
  const state = useOverlay();
  const { devices } = usePhrases();
  const { device } = state.watching;
  const live = liveRunOf(state);
  const view = live?.device === device ? live : undefined;
  const headline = view && headlineOf(state, view, view.updatedAt);
  const isDriven = view !== undefined && view.paused !== 'take-over';
  return (
    <>
      <BackBar back={stopWatching} label={devices.leave}>
        {headline && <Ring tone={headline.tone} />}
        <h2 className="one-line">{headline?.text ?? deviceName(state, device)}</h2>
        <span className="one-line quiet fill">
          {headline ? deviceName(state, device) : isPhone(device) && devices.unrecorded}
        </span>
        {view && <PauseButton view={view} />}
      </BackBar>
      <Remote key={device} device={device} />
      <Feedback />
      <Controls device={device} isDriven={isDriven} />
    </>
  );
}
