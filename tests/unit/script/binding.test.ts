import { describe, expect, test } from 'vitest';
import { elapse, useSimulatedTime } from '../../support/fake-clock';
import { button, FakeDesktop, type FakeWindow, field, label } from '../../support/fake-device';
import { runOn } from '../../support/fake-run';

useSimulatedTime();

const trying = (...calls: string[]) =>
  calls.map((call) => `try { log(${call}) } catch (error) { log(error.code) }`).join('\n');

/** Two forms that look alike. The one in front closes when its Quit is clicked. */
function twins(behind: Partial<FakeWindow> = {}) {
  const form = (title: string): FakeWindow => ({ title, widgets: [field('Company'), button('Save')] });
  const [other, own] = [{ ...form('Billing'), ...behind }, form('Contacts')];
  const desktop = new FakeDesktop(other, own);
  own.widgets.push(button('Quit', () => desktop.close(own)));
  return { desktop, other, own };
}

describe('once the application of the work has closed', () => {
  const calls = [
    "type('x', { into: 'Company' })",
    "type('x')",
    "press('enter')",
    "menu('Save')",
    'click({ x: 9, y: 29 })',
    "exists('Save')",
    "findAll('Save')",
    "read('Company')",
    "waitFor('Save', { gone: true })",
  ];

  test.each([
    ['another application', {}],
    ['another document of the same application', { app: 'Contacts' }],
  ])('every call fails, and %s gets nothing', async (_, behind) => {
    const run = await runOn(twins(behind).desktop, { script: `click('Quit');\n${trying(...calls)}` });
    expect(run).toMatchObject({ received: ['click Quit'], logs: calls.map(() => 'app-closed') });
  });

  test('its name does not lead to a window that only has it in its title', async () => {
    const { desktop } = twins({ title: 'Export of Contacts' });
    const again = trying("focus('Contacts')", "click({ name: 'Save', window: 'Contacts' })");
    const run = await runOn(desktop, { script: `focus('Contacts'); click('Quit');\n${again}` });
    expect(run).toMatchObject({ received: ['click Quit'], logs: ['not-found', 'not-found'] });
  });

  test('the work goes on where it is told to', async () => {
    const { desktop, other } = twins();
    const script = `click('Quit'); log(waitFor({ window: 'Contacts' }, { gone: true }));
      type('Alder', { into: { name: 'Company', window: 'Billing' } }); type(' Ltd', { into: 'Company' })`;
    expect(await runOn(desktop, { script })).toMatchObject({ outcome: 'ran', logs: ['true'] });
    expect(other.widgets[0]?.value).toBe('Alder Ltd');
  });
});

test.each(["focus('Contacts')", "find('Quit')", "exists('Quit')", "click('Save')", "press('tab')"])(
  'after %s, what only another application has is not there',
  async (first) => {
    const { desktop, other } = twins();
    other.widgets.push(label('Saved Alder'), button('Pay'));
    const run = await runOn(desktop, { script: `${first};\n${trying("exists('Saved Alder')", "click('Pay')")}` });
    expect(run.logs).toEqual(['false', 'not-found']);
  },
);

test('reading another window does not move the work there', async () => {
  const { desktop, other, own } = twins();
  other.widgets[0]!.value = 'Alder';
  await runOn(desktop, {
    script: "focus('Contacts'); type(read({ name: 'Company', window: 'Billing' }), { into: 'Company' })",
  });
  expect([own, other].map(({ widgets }) => widgets[0]?.value)).toEqual(['Alder', 'Alder']);
});

test.each([
  ['that it owns', { app: 'Helper', owner: 'Contacts' }, true],
  ["of the desktop's portal", { app: 'xdg-desktop-portal-gtk' }, true],
  ['of a stranger', { app: 'Updater' }, false],
])('a dialog %s takes part in the work: %j', async (_, whose, isPart) => {
  const { desktop, own } = twins();
  const dialog: FakeWindow = { title: 'Question', kind: 'dialog', widgets: [button('Go')], ...whose };
  own.widgets.push(button('Ask', () => desktop.open(dialog)));
  const script = `click('Ask');\n${trying("press('space')", "click('Go')")}`;
  const { received } = await runOn(desktop, { script });
  expect(received).toEqual(isPart ? ['click Ask', 'press space', 'click Go'] : ['click Ask']);
});

test('a point is not clicked once a window of another application has come to lie there', async () => {
  const { desktop, own } = twins();
  own.widgets.push(button('Ask', () => desktop.open({ title: 'Advert', widgets: [button('Buy')] })));
  const script = `click('Ask');\n${trying('click({ x: 609, y: 9 })', 'click({ x: 9, y: 29 })')}`;
  const { received, logs } = await runOn(desktop, { script });
  expect([logs[0], received]).toEqual(['wrong-window', ['click Ask', 'click Save']]);
});

describe('what is started', () => {
  /** The application shows a window after `ms`. Meanwhile its old one changes its title, and a stranger comes up. */
  function slow(ms: number | undefined, title: string) {
    const old: FakeWindow = { title: 'Old', app: 'Viewer', widgets: [field('Company')] };
    const desktop = new FakeDesktop(old);
    const device = desktop.device.bind(desktop);
    desktop.device = (home) => {
      const real = device(home);
      const launch = async () => {
        void elapse(500).then(() => desktop.open({ title: 'Reminder', widgets: [] }));
        if (ms) void elapse(ms).then(() => desktop.open({ title, app: 'Viewer', widgets: [field('Company')] }));
        return { processes: () => (ms ? [7] : []) };
      };
      return { ...real, apps: { ...real.apps, launch } };
    };
    return desktop;
  }

  test.each(["launch('Viewer')", "open('https://example.test/')", `open(${JSON.stringify(import.meta.filename)})`])(
    'by %s is waited for, and not taken for an older window or a stranger',
    async (call) => {
      expect((await runOn(slow(20_000, 'New'), { script: `log(${call}.title)` })).logs).toEqual(['New']);
    },
  );

  test('may be the old window of an application that shows only one, but not for a file that it does not name', async () => {
    const script = trying("launch('Viewer').title", `open(${JSON.stringify(import.meta.filename)}).title`);
    expect((await runOn(slow(undefined, ''), { script })).logs).toEqual(['Old', 'no-effect']);
  });
});
