import { useEffect, useState } from 'react';
import { useOverlay } from '../state/store';

export const seconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;

/** The time, to the second, for as long as it is `ticking`. */
export function useNow(ticking: boolean): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    if (!ticking) return undefined;
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, [ticking]);
  return now;
}

/** A press or click that was meant for something else must not land on a button that has just appeared. */
const ARMING_MS = 500;

export function useArmed(): boolean {
  const [armed, setArmed] = useState(false);
  const isUnseen = useOverlay(({ asked }) => asked !== undefined && !asked.isInSight);
  useEffect(() => {
    if (isUnseen) return undefined;
    const timer = setTimeout(() => setArmed(true), ARMING_MS);
    return () => clearTimeout(timer);
  }, [isUnseen]);
  return armed;
}
