import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { openChromium } from '../../support/desktop';
import { openFixture } from '../../support/toolkits';
import { type Site, startSite } from './site';
import { approvingAfter, json, useStage } from './stage';

const stage = useStage('3840x2160');
let site: Site;
beforeAll(async () => void (site = await startSite()));
afterAll(() => site.close());

/** Fills the screen with a page, which also tells where on the screen each click was. */
async function show(body: string, scale = 1) {
  const tells =
    "addEventListener('pointerdown', (at) => tell('at', [at.clientX, at.clientY].map((n) => n * devicePixelRatio)))";
  const { url, title } = site.serve(`${body}<script>${tells}</script>`);
  const browser = openChromium(stage.desktop, url, { flags: ['--kiosk', `--force-device-scale-factor=${scale}`] });
  onTestFinished(() => void browser.kill('SIGKILL'));
  await stage.ready(title, { role: 'document', name: title });
  await expect.poll(async () => (await stage.value("find({ role: 'document' })")).bounds.width).toBeGreaterThan(3830);
}

test.each([1, 1.25, 2])(
  'at scale %d, 16 px buttons in the corners and the centre are hit by mark and by picture',
  async (scale) => {
    const places = {
      NW: 'left:0;top:0',
      NE: 'right:0;top:0',
      SW: 'left:0;bottom:0',
      SE: 'right:0;bottom:0',
      Mid: 'left:50%;top:50%',
    };
    const size = `width:${16 / scale}px;height:${16 / scale}px;padding:0`;
    const buttons = Object.entries(places).map(
      ([name, at]) => `<button aria-label="${name}" style="position:fixed;${size};${at}"></button>`,
    );
    await show(buttons.join(''), scale);
    const names = Object.keys(places);
    // Where the model's picture shows each of them, by its own list.
    const { text } = await stage.assistant.observe();
    const seen = names.map((name) => new RegExp(`button "${name}".* @(\\d+,\\d+)`).exec(text)![1]);
    const { events } = await stage.run(`
    for (const name of ${json(names)}) click(find({ role: 'button', name }).id);
    ${seen.map((point) => `click(at(${point}));`).join('')}`);

    await expect.poll(() => site.all('click')).toEqual([...names, ...names]);
    const previews = events.flatMap((event) => (event.type === 'step.started' ? [event.step.action.point!] : []));
    const misses = (site.all('at') as number[][]).map(([x, y], nth) =>
      Math.hypot(x! - previews[nth]!.x, y! - previews[nth]!.y),
    );
    expect(Math.max(...misses)).toBeLessThanOrEqual(2);
  },
);

test('a row that has changed places while the approval waits is never mistaken for another', async () => {
  // The page writes other names into the same buttons, as lists that recycle their rows do.
  const row = (name: string) => `<button style="display:block">${name}</button>`;
  const swap =
    "for (const one of document.querySelectorAll('button')) one.textContent = one.textContent == 'Beta' ? 'Alpha' : 'Beta'";
  await show(`${row('Alpha')}${row('Beta')}<script>onkeydown = () => { ${swap} }</script>`);
  const reorder = async () => {
    await stage.xdotool('key', 'x');
    await expect.poll(async () => (await stage.assistant.observe()).text).toMatch(/"Beta"[^]*"Alpha"/);
  };
  expect(await stage.failure("click(find('Beta').id)", approvingAfter(reorder))).toContain('is gone or has changed');
  expect(site.all('click')).toEqual([]);
});

test('a target on the second monitor is hit after the monitors have changed in mid-run', async () => {
  const xrandr = (command: string) => stage.desktop.run('xrandr', ...command.split(' '));
  await xrandr('--setmonitor left 1920/500x2160/560+0+0 screen');
  await xrandr('--setmonitor right 1920/500x2160/560+1920+0 none');
  const app = await openFixture(stage.desktop, 'gtk3');
  onTestFinished(() => app.stop());
  await stage.ready(app.title, { role: 'button', name: 'Save' });
  const { id } = await stage.window(app.title);
  await stage.xdotool('windowmove', '--sync', id, 2800, 1500);
  await stage.run("click('Bold')");
  const rearrange = async () => {
    for (const command of [
      '--delmonitor left',
      '--delmonitor right',
      '--newmode small 60 1920 1920 1920 1920 1080 1080 1080 1080',
      '--addmode screen small',
      '--output screen --mode small',
    ])
      await xrandr(command);
    await stage.xdotool('windowmove', '--sync', id, 1000, 400);
  };
  const { events } = await stage.run("click('Save')", approvingAfter(rearrange));
  expect(app.received().map(({ control }) => control)).toEqual(['Tab', 'Bold', 'Save']);
  expect(events.findLast((event) => event.type === 'frame')?.frame.screen).toMatchObject({ width: 1920, height: 1080 });
});
