import { type Diagnosis, failedBy } from '../../src-shared/failure';

export type Finding = Omit<Diagnosis, 'name'>;

export const ok = (detail: string): Finding => ({ status: 'ok', detail });
export const warning = (detail: string, remedy: string): Finding => ({ status: 'warning', detail, remedy });
export const failed = (detail: string, remedy: string): Finding => ({ status: 'failed', detail, remedy });

export const STOP_KEY = 'Stop key';
export const HOTKEYS_HEARD = ok('Hotkeys are heard in every application, also while a menu is open.');
export const REINSTALL = 'Install OSCAR again.';

/** One line of the doctor's report. Never rejects: `remedy` serves for an error that brings none. */
export async function tried(name: string, check: () => Promise<Finding>, remedy = REINSTALL): Promise<Diagnosis> {
  return { name, ...(await check().catch((error: unknown) => failedBy(error, remedy))) };
}
