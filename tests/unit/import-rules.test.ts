import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { root } from '../support/desktop';

const FOLDERS = {
  cli: 'src-main/hosts/cli',
  app: 'src-main/hosts/electron',
  index: 'src-main',
  assistant: 'src-main/assistant',
  planner: 'src-main/planner',
  routines: 'src-main/routines',
  run: 'src-main/run',
  script: 'src-main/script',
  screen: 'src-main/screen',
  devices: 'src-main/devices',
  models: 'src-main/models',
  storage: 'src-main/storage',
  documents: 'src-main/documents',
  ports: 'src-main/ports',
  base: 'src-main/base',
  evaluation: 'src-main/evaluation',
  shared: 'src-shared',
  renderer: 'src-renderer',
};
type Layer = keyof typeof FOLDERS;

const PACKAGES = { electron: ['electron', 'electron/main'], node: ['node:fs', 'fs'] };
type Target = Layer | keyof typeof PACKAGES;

const BASE: Target[] = ['ports', 'base', 'shared', 'node'];
const CORE: Target[] = ['assistant', 'planner', 'routines', 'run', 'script', 'screen', ...BASE];
const below = (layer: Layer): Target[] => CORE.slice(CORE.indexOf(layer) + 1);

/** What each layer may import besides itself. Everything else must be caught. */
const ALLOWED: Record<Layer, Target[]> = {
  cli: ['index', 'assistant', ...BASE],
  app: ['index', 'assistant', 'electron', ...BASE],
  index: ['devices', 'models', 'storage', 'documents', ...CORE],
  assistant: below('assistant'),
  planner: below('planner'),
  routines: below('routines'),
  run: below('run'),
  script: below('script'),
  screen: BASE,
  devices: BASE,
  models: BASE,
  storage: BASE,
  documents: BASE,
  ports: below('ports'),
  base: below('base'),
  evaluation: below('run'),
  shared: [],
  renderer: ['shared'],
};

const FORMS = [
  (from: string) => `import { a } from '${from}'; export default a;`,
  (from: string) => `import type { A } from '${from}'; export type B = A;`,
  (from: string) => `export * from '${from}';`,
  (from: string) => `export default await import('${from}');`,
];

/** Ways to name a target: by its folder, by its index, and by a file whose name is also a layer's. */
function specifiers(folder: string, target: Target): string[] {
  if (target === 'electron' || target === 'node') return PACKAGES[target];
  const relative = path.relative(folder, FOLDERS[target]) || '.';
  const base = relative.startsWith('.') ? relative : `./${relative}`;
  return [base, `${base}/index`, ...(target === 'index' ? [] : [`${base}/storage`])];
}

const layers = Object.keys(FOLDERS) as Layer[];
const planted = layers.flatMap((layer) => {
  const folders = layer === 'index' ? [FOLDERS.index] : [FOLDERS[layer], `${FOLDERS[layer]}/deep/down`];
  const targets = [...layers, ...Object.keys(PACKAGES)].filter((target) => target !== layer) as Target[];
  return folders.flatMap((folder) =>
    targets.flatMap((target) =>
      specifiers(folder, target).flatMap((from) => FORMS.map((form) => ({ layer, target, folder, code: form(from) }))),
    ),
  );
});
const fileOf = (i: number): string => `${planted[i]!.folder}/planted-${i}.ts`;

const EDGE = [
  'setTimeout(() => {}, 1);',
  'export default Date.now();',
  'export default performance.now();',
  'export default process.env.HOME;',
];

let diagnostics: { code: string; filename: string }[];

beforeAll(() => {
  const copy = mkdtempSync(path.join(tmpdir(), 'oscar-imports-'));
  const plant = (file: string, code: string): void => {
    mkdirSync(path.join(copy, path.dirname(file)), { recursive: true });
    writeFileSync(path.join(copy, file), code);
  };
  copyFileSync(path.join(root, '.oxlintrc.json'), path.join(copy, '.oxlintrc.json'));
  planted.forEach(({ code }, i) => plant(fileOf(i), code));
  plant('src-shared/hen.ts', "import egg from './egg'; export default [egg];");
  plant('src-shared/egg.ts', "import hen from './hen'; export default [hen];");
  EDGE.forEach((code, i) => plant(`src-main/run/edge-${i}.ts`, code));
  const oxlint = path.join(root, 'node_modules/.bin/oxlint');
  const { stdout } = spawnSync(oxlint, ['--format=json'], { cwd: copy, encoding: 'utf8', maxBuffer: Infinity });
  rmSync(copy, { recursive: true });
  diagnostics = JSON.parse(stdout).diagnostics;
}, 120_000);

test.each(layers)('the linter lets %s import only what it may', (layer) => {
  const breaches = diagnostics.filter(({ code }) => /no-restricted-imports|no-nodejs-modules/.test(code));
  const caught = new Set(breaches.map(({ filename }) => filename));
  const misjudged = planted
    .filter((one, i) => one.layer === layer && caught.has(fileOf(i)) === ALLOWED[layer].includes(one.target))
    .map(({ folder, code }) => `${folder}: ${code}`);
  expect(misjudged).toEqual([]);
});

test('the linter catches a cycle', () => {
  const cycles = diagnostics.filter(({ code }) => code.includes('no-cycle')).map(({ filename }) => filename);
  expect(cycles).toContain('src-shared/hen.ts');
});

test('the linter keeps time to the clock, and the environment to the edge', () => {
  const caught = diagnostics.filter(({ code }) => /no-restricted-(globals|properties)|no-process-env/.test(code));
  expect(caught.map(({ filename }) => filename).sort()).toEqual(EDGE.map((_, i) => `src-main/run/edge-${i}.ts`));
});

test('src-main holds index.ts and folders that have rules', () => {
  const ruled = Object.values(FOLDERS).flatMap((folder) => folder.split('/')[1] ?? []);
  expect(readdirSync(path.join(root, 'src-main')).sort()).toEqual([...new Set(ruled), 'index.ts'].sort());
});
