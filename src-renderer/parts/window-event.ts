import { useEffect, useEffectEvent } from 'react';

export function useWindowEvent<T extends keyof WindowEventMap>(
  type: T,
  hear: (event: WindowEventMap[T]) => void,
): void {
  const latest = useEffectEvent(hear);
  useEffect(() => {
    const listening = new AbortController();
    window.addEventListener(type, (event) => latest(event), listening);
    return () => listening.abort();
  }, [type]);
}
