import { androidDriver } from '../../../src-main/devices/android/index';
import { type PhoneOptions, startAndroid } from '../../support/android/index';
import { deviceContract, type Stage } from '../../support/contract';

async function start(options: PhoneOptions): Promise<Stage> {
  const android = await startAndroid();
  const { system, pad } = await android.plugIn(options);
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

deviceContract('a stand-in for Android 15 with ADB Keyboard', () => start({ level: 35, hasAdbKeyboard: true }), [
  'presses',
  'redraws',
]);
deviceContract('a stand-in for Android 10', () => start({ level: 29 }), ['presses', 'redraws', 'unicode']);
