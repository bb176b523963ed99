import type { RunEvent } from '../../src-shared/events';
import { HARMLESS } from '../run/gate';

/** Follows the events of one round of a routine, for what the results of its checks do not say. */
export class RoundTrail {
  private readonly withInput = new Set<number>();
  private readonly endingInPassedItem = new Set<number>();
  private readonly withOtherItem = new Set<number>();

  hear(event: RunEvent): void {
    if (event.type === 'step.started' && !HARMLESS.has(event.step.action.verb)) {
      this.withInput.add(event.step.subtaskId);
      this.endingInPassedItem.delete(event.step.subtaskId);
    }
    if (event.type === 'item' && event.status !== 'started')
      (event.status === 'passed' ? this.endingInPassedItem : this.withOtherItem).add(event.subtaskId);
  }

  /** Whether the subtask sent input that may have left something behind. */
  hadInput(subtaskId: number): boolean {
    return this.withInput.has(subtaskId);
  }

  /** Whether it ended with a loop in which every item passed its check. */
  isCheckedByItems(subtaskId: number): boolean {
    return this.endingInPassedItem.has(subtaskId) && !this.withOtherItem.has(subtaskId);
  }
}
