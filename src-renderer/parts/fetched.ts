import { useEffect, useEffectEvent, useState } from 'react';

/** What `load` gave for the latest `key`, and a way to load again. A late answer to an older key is dropped. */
export function useFetched<T>(
  load: () => Promise<{ value: T } | undefined>,
  key?: string | number,
): [T | undefined, () => void] {
  const [value, setValue] = useState<T>();
  const [round, setRound] = useState(0);
  const latest = useEffectEvent(load);
  useEffect(() => {
    let wanted = true;
    void latest().then((reply) => wanted && setValue(reply?.value));
    return () => void (wanted = false);
  }, [key, round]);
  return [value, () => setRound((before) => before + 1)];
}
