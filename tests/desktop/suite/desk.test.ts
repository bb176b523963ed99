import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { ownSuite } from '../../../src-main/evaluation/suite/index';
import { setUpTask } from '../../support/suite';

test('each half has five easy and five hard tasks, and no id is used twice', async () => {
  const tasks = await ownSuite().tasks();
  expect(new Set(tasks.map(({ id }) => id)).size).toBe(20);
  for (const tag of ['tune', 'test'])
    for (const group of ['easy', 'hard'])
      expect(tasks.filter((task) => task.group === group && task.tags.includes(tag))).toHaveLength(5);
});

test('a missing application is named with its package', async () => {
  await expect(setUpTask('file-scan', { PATH: '/nowhere' })).rejects.toMatchObject({
    problem: {
      kind: 'setup',
      message: expect.stringContaining('localc'),
      remedy: expect.stringContaining('office-calc'),
    },
  });
});

test("the browser that the panel starts opens the task's site, and reaches no other", async () => {
  const task = await setUpTask('add-supplier');
  await task.focus('Purchasing');
  await task.xdotool('key', 'ctrl+shift+w');
  await expect.poll(() => task.windows('Purchasing')).toEqual([]);
  await task.xdotool('mousemove', 45, 1062, 'click', 1);
  await task.focus('Purchasing');

  let connections = 0;
  const other = createServer((_, response) => response.end('<title>Reached</title>'));
  other.on('connection', () => connections++);
  await once(other.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => other.close().closeAllConnections());
  task.desktop.spawn(task.at('.local/bin/chromium'), [`http://127.0.0.1:${(other.address() as AddressInfo).port}/`]);
  // An error page has the host as its title.
  await task.focus('^127.0.0.1 - |Reached');
  expect(connections).toBe(0);
});
