import { expect, onTestFinished, test } from 'vitest';
import { Connections } from '../../src-main/devices/connections';
import { startAndroid } from '../support/android/index';

test('a phone has one lock, whether or not it is named by its serial number', async () => {
  const android = await startAndroid();
  const connections = new Connections({ variables: android.env, dataFolder: android.env.HOME });
  onTestFinished(() => connections.closeAll().finally(() => android.stop()));
  const first = await android.plugIn();
  const { release } = await connections.claim('android');
  await expect(connections.claim(`android:${first.serial}`)).rejects.toThrow('Another run is using');

  const second = await android.plugIn();
  await (await connections.claim(`android:${second.serial}`)).release();
  await release();
  await (await connections.claim(`android:${first.serial}`)).release();
});
