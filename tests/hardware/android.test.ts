import { deviceContract } from '../support/contract';
import { NOT_IN_SETTINGS, settingsStage } from '../support/contract-android';

const serial = process.env.ANDROID_SERIAL;
if (!serial) throw new Error('Name the emulator or phone that may be driven in ANDROID_SERIAL.');

deviceContract(`Android, ${serial}`, () => settingsStage(process.env, serial), NOT_IN_SETTINGS);
