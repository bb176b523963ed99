import { spawn } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { createApps } from '../../src-main/devices/freedesktop/apps';
import { readSession } from '../../src-main/devices/freedesktop/session';
import type { AppWindow } from '../../src-main/ports/device';

const signal = new AbortController().signal;
const noWindows = { list: async () => [], close: async () => {} };
let home: string;

function write(name: string, text: string, mode = 0o644): string {
  const file = path.join(home, name);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, text, { mode });
  return file;
}

/** Installs a program that writes down how it was started. */
function program(name: string): void {
  const record = `const { argv, env } = process; fs.writeFileSync('started.json', JSON.stringify({ args: argv.slice(2), env }))`;
  write(`bin/${name}`, `#!${process.execPath}\nconst fs = require('node:fs'); ${record}`, 0o755);
}

function entry(id: string, lines: string[], folder = 'system'): void {
  write(`${folder}/applications/${id}.desktop`, ['[Desktop Entry]', 'Type=Application', ...lines].join('\n'));
}

function apps(more = {}, windows: Parameters<typeof createApps>[1] = noWindows) {
  const env = { HOME: home, PATH: path.join(home, 'bin'), XDG_DATA_DIRS: path.join(home, 'system'), ...more };
  return createApps(readSession(env), windows);
}

const started = (): Promise<{ args: string[]; env: Record<string, string> }> =>
  vi.waitFor(() => JSON.parse(readFileSync(path.join(home, 'started.json'), 'utf8')), { timeout: 30_000 });
const failure = (code: string) => ({ problem: { code } });

beforeEach(() => {
  home = mkdtempSync(path.join(tmpdir(), 'apps-'));
  for (const name of ['pad', 'quill', 'filer', 'chromium', 'term']) program(name);
  entry('org.example.Pad', [
    'Name=Pad',
    'Name[de]=Block',
    'GenericName[zh_CN]=文本编辑器',
    'Exec=pad %U',
    'Categories=TextEditor;',
    'MimeType=text/plain;',
  ]);
  entry('quill', [
    'Name=Quill Writer',
    'Exec=quill "two words" 100%% %i %c %f',
    'Icon=q',
    'Categories=TextEditor;',
    'MimeType=text/plain;',
  ]);
  entry('filer', ['Name=Filer File Manager', 'Exec=filer %F', 'Categories=FileManager;', 'MimeType=inode/directory;']);
  entry('filer-bulk', ['Name=Bulk Writer', 'Exec=filer --bulk %F']);
  entry('chromium', ['Name=Chromium Web Browser', 'Exec=chromium %U', 'MimeType=x-scheme-handler/https;']);
  entry('term', ['Name=Term', 'Exec=term', 'Categories=TerminalEmulator;', 'StartupWMClass=XTerm']);
  write(
    'system/mime/globs2',
    '50:text/x-python:*.py\n50:application/pdf:*.pdf\n50:text/plain:*.txt\n50:application/java-archive:*.jar\n',
  );
  return () => rmSync(home, { recursive: true, force: true });
});

describe('finding', () => {
  test.each([
    ['PAD', 'org.example.Pad'],
    ['Block', 'org.example.Pad'],
    ['文本编辑器', 'org.example.Pad'],
    ['file manager', 'filer'],
    ['filer', 'filer'],
    ['quill writer', 'quill'],
    ['xterm', 'term'],
  ])('"%s" is %s', async (name, id) => {
    expect((await apps().find(name)).id).toBe(id);
  });

  test("a kind of application means the user's choice", async () => {
    write('.config/mimeapps.list', '[Default Applications]\ntext/plain=missing.desktop;quill.desktop');
    expect((await apps().find('text editor')).id).toBe('quill');
  });

  test('names are in the language of the desktop, and terminals are marked', async () => {
    expect((await apps({ LANG: 'de_AT.UTF-8' }).find('pad')).name).toBe('Block');
    expect(await apps().find('terminal')).toMatchObject({ isTerminal: true, aliases: ['term', 'XTerm'] });
  });

  test('an unclear or unknown name fails with the candidates', async () => {
    await expect(apps().find('writer')).rejects.toThrow(/Bulk Writer, Quill Writer/);
    await expect(apps().find('chromim')).rejects.toThrow(/nearest names are: Chromium Web Browser/);
    for (const name of ['', 'pad --help', 'pad; term', path.join(home, 'bin/pad')]) {
      await expect(apps().find(name)).rejects.toMatchObject(failure('unknown-app'));
    }
  });

  test('hidden, missing and foreign entries are not listed', async () => {
    entry('quill', ['Name=Quill', 'Exec=quill', 'Hidden=true'], '.local/share');
    entry('absent', ['Name=Absent', 'Exec=pad', 'TryExec=absent']);
    entry('kde', ['Name=Only KDE', 'Exec=pad', 'OnlyShowIn=KDE;']);
    const listed = async (env = {}) => (await apps(env).list()).map(({ id }) => id).sort();
    expect(await listed()).toEqual(['chromium', 'filer', 'filer-bulk', 'org.example.Pad', 'term']);
    expect(await listed({ XDG_CURRENT_DESKTOP: 'KDE' })).toContain('kde');
  });
});

describe('handlers', () => {
  test('come from the name, the content or the scheme', async () => {
    const targets = [
      write('a.py', 'print(1)'),
      write('README', 'words'),
      pathToFileURL(home).href,
      'https://example.com',
    ];
    const handlers = await Promise.all(targets.map((target) => apps().handlerOf(target)));
    expect(handlers.map(({ id }) => id)).toEqual(['org.example.Pad', 'org.example.Pad', 'filer', 'chromium']);
    write('.config/mimeapps.list', '[Removed Associations]\ntext/plain=org.example.Pad.desktop');
    expect((await apps().handlerOf(write('a.txt', ''))).id).toBe('quill');
  });

  test('say why there is none', async () => {
    await expect(apps().handlerOf(write('a.PDF', ''))).rejects.toThrow(/No installed application.*application\/pdf/);
    await expect(apps().handlerOf('gopher://example.com')).rejects.toMatchObject(failure('no-handler'));
    await expect(apps().handlerOf(path.join(home, 'none.txt'))).rejects.toMatchObject(failure('no-such-file'));
    await expect(apps().handlerOf('--version')).rejects.toMatchObject(failure('bad-target'));
  });

  test('refuse what would be run', async () => {
    const programs = [
      write('run.txt', '#!/bin/sh', 0o755),
      write('a.desktop', ''),
      write('a.jar', ''),
      write('tool', '\x7fELF'),
    ];
    for (const file of programs) {
      await expect(apps().handlerOf(file)).rejects.toMatchObject(failure('is-a-program'));
      await expect(apps().launch(await apps().find('filer'), file)).rejects.toMatchObject(failure('is-a-program'));
    }
  });
});

describe('launching', () => {
  test('passes a path as one word, whatever it holds', async () => {
    const file = write('-rf $(term) %f "x".txt', '');
    await apps().launch(await apps().find('quill'), file);
    expect((await started()).args).toEqual(['two words', '100%', '--icon', 'q', 'Quill Writer', file]);
  });

  test("switches the tree on and keeps OSCAR's secrets out", async () => {
    const withheld = {
      OSCAR_API_KEY: 'made-up',
      ANTHROPIC_API_KEY: 'made-up',
      ELECTRON_RUN_AS_NODE: '1',
      NO_AT_BRIDGE: '1',
    };
    await apps({ ...withheld, DISPLAY: ':77' }).launch(await apps().find('chromium'), 'https://example.com/');
    const { args, env } = await started();
    const asRoot = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
    expect(args).toEqual(['--force-renderer-accessibility', ...asRoot, 'https://example.com/']);
    expect(env).toMatchObject({ DISPLAY: ':77', ACCESSIBILITY_ENABLED: '1', QT_LINUX_ACCESSIBILITY_ALWAYS_ON: '1' });
    expect(Object.keys(withheld).filter((name) => name in env)).toEqual([]);
  });

  test('never hands a name to a shell, nor starts what is not installed', async () => {
    entry('wrapped', ['Name=Wrapped', 'Exec=/bin/sh -c "pad %f"']);
    const launching = apps().launch(await apps().find('wrapped'), write('a.txt', ''));
    await expect(launching).rejects.toMatchObject(failure('unsafe-handler'));
    const madeUp = { id: 'pad', name: 'pad', aliases: [], isTerminal: false };
    await expect(apps().launch(madeUp)).rejects.toMatchObject(failure('unknown-app'));
    expect(existsSync(path.join(home, 'started.json'))).toBe(false);
  });

  test('reports an application that ends at once with an error', async () => {
    entry('broken', ['Name=Broken', 'Exec=/bin/false']);
    // The clock stands still, so that a slow machine cannot outlast the watch.
    vi.useFakeTimers({ toFake: ['setTimeout'] });
    onTestFinished(() => void vi.useRealTimers());
    await expect(apps().launch(await apps().find('broken'))).rejects.toThrow('Broken ended at once with status 1.');
  });
});

describe('restarting', () => {
  function running() {
    const child = spawn(process.execPath, ['-e', 'process.stdin.resume()']);
    onTestFinished(() => void child.kill());
    return { child, window: { id: '1', app: 'Pad', pid: child.pid, kind: 'normal' } as AppWindow };
  }

  test('starts the application again once its process has gone', async () => {
    const { child, window } = running();
    let open = [window];
    const close = async () => {
      open = [];
      child.stdin.end();
    };
    await apps({}, { list: async () => open, close }).restart(window, signal);
    expect(existsSync(`/proc/${child.pid}/fd/0`)).toBe(false);
    expect((await started()).env.ACCESSIBILITY_ENABLED).toBe('1');
  });

  test('leaves alone one that will not close', async () => {
    const { child, window } = running();
    const stop = new AbortController();
    const windows = { list: async () => [window], close: async () => stop.abort(new Error('stopped')) };
    await expect(apps({}, windows).restart(window, stop.signal)).rejects.toThrow('stopped');
    expect([child.exitCode, child.signalCode, existsSync(path.join(home, 'started.json'))]).toEqual([
      null,
      null,
      false,
    ]);
  });
});
