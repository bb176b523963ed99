import { type Diagnosis, failedBy } from '../src-shared/failure';

/** A line of the doctor's report, from a probe that says what it found or throws. */
export async function diagnosis(name: string, probe: () => Promise<string>): Promise<Diagnosis> {
  try {
    return { name, status: 'ok', detail: await probe() };
  } catch (error) {
    return { name, ...failedBy(error, 'Try again.') };
  }
}
