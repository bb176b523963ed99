import { type ReactNode, useLayoutEffect, useRef } from 'react';
import { DeviceScreen } from './devices/device-screen';
import { useFileDrop } from './parts/file-drop';
import { useShortcuts } from './parts/shortcuts';
import { RoutineList } from './routines/routine-list';
import { RoutineScreen } from './routines/routine-screen';
import { Announcer } from './run/announcer';
import { EnlargedPicture } from './run/enlarged-picture';
import { Pill } from './run/pill';
import { RunPanel } from './run/run-panel';
import { History } from './screens/history';
import { Palette } from './screens/palette';
import { PromptBar } from './screens/prompt-bar';
import { Settings } from './settings/settings';
import { Welcome } from './settings/welcome';
import { tell } from './state/host';
import { routineNamed } from './state/routines';
import { type Overlay, overlay, useOverlay, usePhrases, useStatus } from './state/store';

const SURFACES = {
  bar: PromptBar,
  history: History,
  settings: Settings,
  welcome: Welcome,
  run: RunPanel,
  pill: Pill,
  enlarged: EnlargedPicture,
  routines: RoutineList,
  routine: RoutineScreen,
  device: DeviceScreen,
};
/** The size of a list of actions that is opened from a surface whose own size does not suit one. */
const UNDER_PALETTE: Partial<Record<keyof typeof SURFACES, string>> = { pill: 'run', device: 'bar' };

function surfaceOf({ screen, live, turns, small, peeking, enlarged, problem }: Overlay): keyof typeof SURFACES {
  if (screen !== 'run') return screen;
  if (enlarged) return 'enlarged';
  return live && small && !peeking && !problem && !turns.at(-1)?.request ? 'pill' : 'run';
}

function DropZone(): ReactNode {
  const dropping = useOverlay((state) => state.dropping);
  const routine = useOverlay((state) => routineNamed(state, state.dropping?.routine));
  const { bar, job } = usePhrases();
  return dropping && <p className="drop-zone">{routine ? job.drop(routine.name) : bar.drop}</p>;
}

export function App(): ReactNode {
  return useOverlay(({ status }) => status !== undefined) && <Surface />;
}

/** The window is always exactly as large as this. */
function Surface(): ReactNode {
  const name = useOverlay(surfaceOf);
  const palette = useOverlay((state) => state.palette);
  const room = useOverlay((state) => state.room);
  const hasKeyboard = useOverlay((state) => state.hasKeyboard);
  const { dark, language } = useStatus();
  const surface = useRef<HTMLElement>(null);
  const Shown = palette ? Palette : SURFACES[name];
  useShortcuts();
  useFileDrop();

  useLayoutEffect(() => {
    document.documentElement.lang = language;
    document.documentElement.dataset.theme = dark ? 'dark' : 'light';
  }, [dark, language]);

  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      if (!entry) return;
      const { width, height } = entry.target.getBoundingClientRect();
      const radius = parseFloat(getComputedStyle(entry.target).borderRadius);
      tell('resize', { width, height, radius, showsRun: overlay().screen === 'run' });
    });
    if (surface.current) observer.observe(surface.current);
    return () => observer.disconnect();
  }, []);

  return (
    <main
      ref={surface}
      className="surface"
      data-keyboard={hasKeyboard}
      data-surface={(palette && UNDER_PALETTE[name]) ?? name}
      style={{
        maxWidth: room.width,
        maxHeight: Math.min(room.height, name === 'enlarged' || name === 'device' ? Infinity : 800),
      }}
    >
      <h1 className="unseen">OSCAR</h1>
      <Shown />
      <DropZone />
      <Announcer />
    </main>
  );
}
