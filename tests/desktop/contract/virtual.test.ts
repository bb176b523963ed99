import { spawn } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { virtualDriver } from '../../../src-main/devices/virtual/index';
import { backgroundEnv } from '../../support/background';
import { deviceContract } from '../../support/contract';
import { gtkWindows } from '../../support/contract-gtk';

deviceContract('The background desktop', async () => {
  const home = await mkdtemp(path.join(tmpdir(), 'oscar-user-'));
  const oscarHome = path.join(home, '.oscar');
  const device = await virtualDriver({ PATH: process.env.PATH, HOME: home, LANG: 'C.UTF-8' }, oscarHome).connect();
  const env = await backgroundEnv(oscarHome);
  return {
    ...gtkWindows({ home, spawn: (command, args) => spawn(command, args, { env, cwd: home, stdio: 'ignore' }) }),
    device,
    stop: () => device.close().finally(() => rm(home, { recursive: true, force: true })),
  };
});
