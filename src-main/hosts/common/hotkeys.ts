import { DESKTOP } from '../../../src-shared/devices';
import type { RunEvent } from '../../../src-shared/events';
import { setupFailure } from '../../../src-shared/failure';
import type { Assistant, Run, RunOrder } from '../../ports/assistant';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** They no longer end the process, until what this returns is called. */
export function onStopSignal(stop: () => void): () => void {
  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  return () => STOP_SIGNALS.forEach((signal) => process.off(signal, stop));
}

/** Starts a run that the stop and pause keys reach from any application. They are handed back when it has ended. */
export async function startWithHotkeys(
  assistant: Assistant,
  order: RunOrder,
  onEvent: (event: RunEvent) => void,
): Promise<Run> {
  const { hotkeys, mode } = (await assistant.settings.load()).settings;
  const isOwnDesktop = (order.device ?? DESKTOP) === DESKTOP;
  // The keys are pressed on the user's own keyboard, whatever is driven. A machine without one has other ways to stop.
  const desktop = await assistant.device().catch((error: unknown) => {
    if (isOwnDesktop) throw error;
  });
  const keys = await Promise.all(
    [hotkeys.stop, hotkeys.pause].flatMap((chord) => desktop?.input.reserve?.(chord) ?? []),
  );
  const handBack = (): void => keys.forEach((release) => release?.());
  try {
    const isWatched = (order.mode ?? mode) === 'supervised' && order.approver !== 'yes';
    if (keys.length > 0 && !keys[0] && !isWatched && isOwnDesktop) {
      const message = `Another program holds the stop key, ${hotkeys.stop}, so OSCAR runs only supervised.`;
      const remedy = 'Give --mode supervised without --yes, or choose another key.';
      throw setupFailure('no-stop-key', message, remedy);
    }
    let isPaused = false;
    const run = await assistant.start(order, (event) => {
      if (event.type === 'paused' || event.type === 'resumed') isPaused = event.type === 'paused';
      onEvent(event);
    });
    const stopListening = desktop?.input.onPerson((input) => {
      if (input.kind !== 'chord') return;
      if (input.chord === hotkeys.stop) run.send({ type: 'stop' });
      if (input.chord === hotkeys.pause) run.send({ type: isPaused ? 'resume' : 'pause' });
    });
    const ended = run.ended.finally(() => {
      stopListening?.();
      handBack();
    });
    return { ...run, ended };
  } catch (error) {
    handBack();
    throw error;
  }
}
