import { createRequire } from 'node:module';

/** The built file of `<name>.worker.ts`. The mapping in package.json makes it the same from source and bundle. */
export function workerPath(name: string): string {
  return createRequire(import.meta.url).resolve(`#workers/${name}`);
}
