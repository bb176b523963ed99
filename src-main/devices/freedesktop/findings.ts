import type { Diagnosis } from '../../../src-shared/failure';

export type Finding = Omit<Diagnosis, 'name'>;

export const ok = (detail: string): Finding => ({ status: 'ok', detail });

export const STOP_KEY = 'Stop key';
export const HOTKEYS_HEARD = ok('Hotkeys are heard in every application, also while a menu is open.');
