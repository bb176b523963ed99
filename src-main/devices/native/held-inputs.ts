import type { Step } from './system';

type Toggle = Extract<Step, { isDown: boolean }>;

/** The keys and buttons that OSCAR may be holding down. */
export class HeldInputs {
  readonly #down = new Map<string, Toggle>();

  /** Steps that fail may have got to any point, so all that they press counts as down until they have succeeded. */
  expect(steps: readonly Step[]): void {
    this.confirm(steps.filter((step) => 'isDown' in step && step.isDown));
  }

  confirm(steps: readonly Step[]): void {
    for (const step of steps) {
      if (step.kind !== 'key' && step.kind !== 'button') continue;
      const id = step.kind === 'key' ? String(step.code) : step.button;
      if (step.isDown) this.#down.set(id, step);
      else this.#down.delete(id);
    }
  }

  releases(): Step[] {
    return [...this.#down.values()].reverse().map((step) => ({ ...step, isDown: false }));
  }
}
