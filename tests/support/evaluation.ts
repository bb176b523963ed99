import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import type { Switches } from '../../src-main/evaluation/results';
import { ResultsFolder } from '../../src-main/evaluation/results-folder';

export const SWITCHES: Switches = {
  benchmark: 'suite',
  agent: 'oscar',
  without: [],
  protocol: 'single',
  model: 'scripted',
  settings: { maxSteps: 1000, maxCost: 2, maxAttempts: 4 },
  oscar: '0.1.0',
};

/** Made-up results, with a task of every kind. */
export const SAMPLE = path.resolve(import.meta.dirname, '../fixtures/stored/v1/evaluation');

export async function emptyFolder() {
  const folder = await mkdtemp(path.join(tmpdir(), 'results-'));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  return new ResultsFolder(folder);
}
