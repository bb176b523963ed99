import { androidDriver } from '../../../src-main/devices/android/index';
import { startAndroid } from '../../support/android/index';
import { deviceContract, type Stage } from '../../support/contract';
import { NOT_IN_SETTINGS, settingsStage } from '../../support/contract-android';

async function start(): Promise<Stage> {
  const android = await startAndroid();
  const { system, pad } = await android.plugIn({ level: 35, hasAdbKeyboard: true });
  system.launch('org.example.pad');
  const device = await androidDriver(android.env).connect();
  return {
    device,
    isWindow: ({ app }) => app.startsWith('Pad'),
    field: { name: 'Message', text: () => pad.text.value },
    button: { name: 'Count', clicks: () => pad.clicks },
    swatch: { at: () => ({ x: 360, y: 250 }), rgb: [224, 112, 16], scrolls: () => pad.scrolls },
    openOther() {
      system.launch('org.example.notes');
      return ({ app }) => app.startsWith('Notes');
    },
    app: { name: 'chrome', isWindow: ({ app }) => app.includes('com.android.chrome') },
    stop: () => device.close().finally(() => android.stop()),
  };
}

deviceContract('a stand-in for Android 15 with ADB Keyboard', start, ['presses', 'redraws']);

// The stage that a real phone is tested on.
deviceContract(
  'the settings of a stand-in for Android 10',
  async () => {
    const android = await startAndroid();
    const stage = await settingsStage(android.env, (await android.plugIn({ level: 29 })).serial);
    return { ...stage, stop: () => stage.stop().finally(() => android.stop()) };
  },
  NOT_IN_SETTINGS,
);
