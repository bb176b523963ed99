import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { vi } from 'vitest';
import { centre } from '../../../src-shared/geometry';
import { deviceContract } from '../../support/contract';
import { driverOn } from '../../support/macos/driver';
import { Mac, SWATCH } from '../../support/macos/mac';

const { execFile } = vi.hoisted(() => ({ execFile: vi.fn() }));
vi.mock('node:child_process', () => ({ execFile }));

deviceContract('macOS, against a stand-in for its frameworks', async () => {
  const home = mkdtempSync(path.join(tmpdir(), 'oscar-mac-'));
  const bundle = path.join(home, 'Applications/Tools/Contract Pad.app');
  mkdirSync(bundle, { recursive: true });
  vi.stubEnv('HOME', home);
  const mac = new Mac();
  execFile.mockImplementation((file, args, done) => {
    if ([file, ...args].join() === `/usr/bin/open,-a,${bundle}`) mac.open('Launched');
    done(null, '', '');
  });
  const window = mac.open('Contract ü谢');
  const device = await driverOn(mac).connect();
  const swatch = centre(mac.third(window, 0));
  return {
    device,
    isWindow: ({ title }) => title === window.title,
    selectAll: 'super+a',
    field: { name: 'Notes', text: () => window.text },
    button: { name: 'Count', clicks: () => mac.got.clicks },
    swatch: {
      at: () => ({ x: 2 * swatch.x, y: 2 * swatch.y }),
      rgb: SWATCH,
      presses: () => ({ down: mac.got.down, up: mac.got.up }),
      scrolls: () => mac.got.scrolls,
    },
    openOther: () => (mac.open('Other'), ({ title }) => title === 'Other'),
    app: { name: 'contract pad', isWindow: ({ title }) => title === 'Launched' },
    stop: () => device.close().finally(() => rmSync(home, { recursive: true })),
  };
});
