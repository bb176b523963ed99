import { readdir, readlink, realpath } from 'node:fs/promises';
import { markup } from '../../../../src-shared/report/markup';
import type { Trial, TrialScope } from '../../task';
import { Desk } from '../desk';
import { spreadsheet } from '../office-files';
import { hidden, link, NOT_FOUND, notice, paragraph, serve, table } from '../site';
import { differences } from '../verdict';

const FILE = 'Documents/Delivery.ods';
const PER_PAGE = 12;
const CRASH_AT = 14;
const PARTS = ['Bolt', 'Hook', 'Nut', 'Rivet', 'Screw', 'Washer']
  .flatMap((kind) => [3, 4, 5, 6, 8, 10].map((size) => `${kind} M${size}`))
  .map((name, index) => ({
    name,
    stock: 40 + ((index * 53) % 170),
    delivered: index % 7 === 3 ? 0 : 5 + ((index * 29) % 90),
  }));
const DELIVERED = PARTS.filter(({ delivered }) => delivered > 0);

/** The profile's lock names the browser's process, whoever started it. */
async function crashBrowser(desk: Desk): Promise<void> {
  const profile = await realpath(desk.path('.config/chromium'));
  const lock = await readlink(`${profile}/SingletonLock`).catch(() => '');
  const pid = /-([1-9]\d*)$/.exec(lock)?.[1];
  // A lock can outlive its process, whose number may then be another program's.
  const handles = await readdir(`/proc/${pid}/fd`).catch(() => []);
  const files = await Promise.all(handles.map((handle) => readlink(`/proc/${pid}/fd/${handle}`).catch(() => '')));
  if (files.some((file) => file.startsWith(profile))) process.kill(Number(pid), 'SIGKILL');
}

export async function updateRecords(scope: TrialScope): Promise<Trial> {
  const parts = PARTS.map((part) => ({ ...part, booked: 0 }));
  let bookings = 0;
  const site = await serve(scope, {
    name: 'Stockroom',
    links: { Stock: '/' },
    routes: {
      'GET /'(field) {
        const page = Number(field('page') || 1);
        const rows = parts.slice((page - 1) * PER_PAGE, page * PER_PAGE).map(({ name, stock, booked }) => [
          name,
          stock + booked,
          booked || '',
          markup`<form method="post" action="/book" autocomplete="off">${hidden('part', name)}
            <input name="quantity" aria-label="Quantity" size="5" required> <button>Book</button></form>`,
        ]);
        return {
          heading: `Stock, page ${page} of 3`,
          body: [
            paragraph([1, 2, 3].map((each) => [link(`Page ${each}`, `/?page=${each}`), ' \u00a0 '])),
            table(['Part', 'In stock', 'Booked today', 'Goods in (negative for goods out)'], rows),
            notice('alert', field('refused') && 'Nothing was booked: give a whole number.'),
          ],
        };
      },
      async 'POST /book'(field) {
        const part = parts.find(({ name }) => name === field('part'));
        if (!part) return NOT_FOUND;
        const back = `/?page=${Math.floor(parts.indexOf(part) / PER_PAGE) + 1}`;
        if (!/^[-+]?\d+$/.test(field('quantity'))) return { redirect: `${back}&refused=1` };
        part.booked += Number(field('quantity'));
        if (++bookings === CRASH_AT) await crashBrowser(desk);
        return { redirect: back };
      },
    },
  });
  const rows = [['Part', 'Delivered'], ...DELIVERED.map(({ name, delivered }) => [name, delivered])];
  const desk: Desk = await Desk.furnish(scope, { site, files: { [FILE]: spreadsheet(rows) } });
  await desk.browse(site);
  await desk.start('Delivery.ods - ', 'localc', desk.path(FILE));
  return {
    instruction: "This spreadsheet is today's delivery. Book all of it in on the stockroom site.",
    check: async () =>
      desk.verdict(
        `The stock of ${DELIVERED.length} parts rose by what was delivered, and no other changed.`,
        differences(
          DELIVERED.map(({ name, delivered }) => `${name}: ${delivered}`),
          parts.filter(({ booked }) => booked !== 0).map(({ name, booked }) => `${name}: ${booked}`),
        ),
      ),
  };
}
