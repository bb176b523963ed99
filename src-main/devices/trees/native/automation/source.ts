import type { AppWindow } from '../../../../ports/device';
import type { TreeSource } from '../part';
import { partOf } from './parts';
import type { AutomationElement } from './elements';
import { answersSchema, copyOf, elementIn } from './raw';

/** A window's element, and the scale of its monitor. */
export interface Top {
  element: AutomationElement;
  zoom: number;
}

/** Trees from UI Automation's elements, wherever those come from. */
export function automationSource(topOf: (window: AppWindow) => Promise<Top | 'frozen' | undefined>): TreeSource {
  return {
    async rootOf(window) {
      const top = await topOf(window);
      return typeof top === 'object' ? partOf(top.element, { app: window.app, zoom: top.zoom }) : top;
    },
    async copyOf(window) {
      const top = await topOf(window);
      return typeof top === 'object' ? copyOf(top.element, top.zoom) : top;
    },
  };
}

/** From what a raw file holds. */
export function copiedAutomation(answers: unknown): TreeSource {
  const tops = answersSchema.parse(answers);
  return automationSource(async ({ id }) => {
    const top = tops[id];
    return typeof top === 'object' ? { element: elementIn(top.element), zoom: top.zoom } : top;
  });
}
