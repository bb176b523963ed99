import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** Roughly the longest first. Vitest knows durations only from an earlier run, and orders each project by itself. */
const LONG = [
  'unit/storage/documents',
  'unit/routines/jobs',
  'unit/agent/replies',
  'unit/models/runs',
  'unit/evaluation/results',
  'unit/fuzz/stored',
  'unit/agent/invariants',
  'unit/pictures/ocr',
  'unit/public-surface',
  'unit/fuzz/code',
  'desktop/installing',
  'desktop/actions/toolkits',
  'desktop/actions/pages',
  'desktop/faults',
  'overlay/supervision',
  'desktop/main-job',
  'overlay/trust',
  'desktop/trees/toolkits',
  'desktop/routines',
  'overlay/chat',
  'desktop/suite/held-out',
  'desktop/suite/tune',
  'desktop/wayland/places',
  'overlay/routines',
  'overlay/devices',
  'overlay/waiting',
  'desktop/actions/office',
  'desktop/actions/windows',
  'overlay/gnome',
  'desktop/resuming',
  'desktop/evaluation',
  'desktop/windows/contract',
  'overlay/settings',
  'overlay/window',
  'overlay/recovery',
  'overlay/models',
];

function rankOf({ moduleId }: TestSpecification): number {
  const rank = LONG.findIndex((name) => moduleId.endsWith(`/tests/${name}.test.ts`));
  return rank < 0 ? LONG.length : rank;
}

/** A long file that started last would run on alone, while the other cores had nothing to do. */
export class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    return (await super.sort(files)).sort((a, b) => rankOf(a) - rankOf(b));
  }
}
