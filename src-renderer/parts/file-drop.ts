import { useEffect, useState } from 'react';
import { attach } from '../state/intents';

/** Attaches files that are dropped anywhere on the overlay. True while some are held over it. */
export function useFileDrop(): boolean {
  const [over, setOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const on = (type: 'dragover' | 'dragleave' | 'drop', react: (files: File[]) => void): void =>
      window.addEventListener(
        type,
        (event) => {
          if (!event.dataTransfer?.types.includes('Files')) return;
          event.preventDefault();
          react([...event.dataTransfer.files]);
        },
        listening,
      );
    on('dragover', () => setOver(true));
    on('dragleave', () => setOver(false));
    on('drop', (files) => {
      setOver(false);
      attach(files.map((file) => window.oscar.pathOf(file) || file.name));
    });
    return () => listening.abort();
  }, []);
  return over;
}
