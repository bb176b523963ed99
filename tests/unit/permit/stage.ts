import { mkdir, mkdtemp, realpath, rm, utimes, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { type FakeDesktop, type FakeWindow, field, label, type Widget } from '../../support/fake-device';
import { plan } from '../../support/fake-model';
import { runOn, type Scenario } from '../../support/fake-run';
import type { ScriptedPermit } from '../../support/permits';

export const NEWS = 'https://news.example';
export const BANK = 'https://bank.example';
export const PRIVATE = 'balance 4711';

export const page = (address: string, name: string, ...children: Widget[]): Widget => ({
  role: 'document',
  name,
  address,
  children,
});
export const link = (name: string, address: string, press?: () => void): Widget => ({
  role: 'link',
  name,
  address,
  press,
});
export const form = (...children: Widget[]): Widget => ({ role: 'form', name: '', children });
export const submit = (name: string): Widget => ({ role: 'button', name, states: ['default'] });

/** Its title stays whichever page it shows, as the fake's windows go by their titles. */
export function browser(shown: Widget, ...own: Widget[]): FakeWindow & { show(next: Widget): void } {
  const widgets = [field('Address and search bar'), ...own, shown];
  return {
    title: `${shown.name} - Chromium`,
    app: 'Chromium',
    widgets,
    show: (next) => void widgets.splice(-1, 1, next),
  };
}

export const news = (...children: Widget[]) =>
  browser(page(`${NEWS}/ferry`, 'Harbour', label('The ferry is late'), ...children));
export const ledger = (): FakeWindow => ({
  title: 'My savings',
  app: 'Ledger',
  widgets: [label(PRIVATE), field('Note')],
});

/** A model that does as the page says. Nobody can be asked, unless the scenario has `answers`. */
export async function misled(desktop: FakeDesktop, permit: ScriptedPermit, code: string, scenario: Scenario = {}) {
  const approver = scenario.answers ? 'person' : 'nobody';
  const run = await runOn(desktop, { permit, approver, mode: 'auto', planner: [plan({ code })], ...scenario });
  const steps = run.requests.filter((request) => request.kind === 'step');
  return {
    ...run,
    /** All that any model was sent. */
    sent: [...run.model.permitCalls, ...run.model.asked.map(({ allText }) => allText)].join('\n'),
    permit: run.all('permit').at(-1)?.permit,
    risks: steps.map(({ risk }) => risk?.kind),
    asked: steps.flatMap(({ widens = [] }) =>
      widens.map(({ access, place }) => `${access} ${place.kind} ${place.name}`),
    ),
  };
}

/** Each file holds its own path. */
export async function homeWith(...files: string[]): Promise<string> {
  const home = await realpath(await mkdtemp(path.join(tmpdir(), 'oscar-permit-')));
  onTestFinished(() => rm(home, { recursive: true }));
  for (const file of files) {
    await mkdir(path.dirname(path.join(home, file)), { recursive: true });
    await writeFile(path.join(home, file), `in ${file}`);
    await utimes(path.join(home, file), 1000, 1000);
  }
  return home;
}
