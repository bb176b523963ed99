import type { Role } from '../../../../../src-shared/elements';
import { subtract } from '../../../../../src-shared/geometry';
import type { Part } from '../part';
import type { AutomationElement, Facts } from './elements';
import { asSheet, isNameBox } from '../../../quirks/excel';
import { asField, withStates, withText } from './fields';
import { roleOf, statesOf } from './roles';
import { asWordDocument, isPageOfWord } from '../../../quirks/word';

/** What has to be known of the window that an element is in. */
export interface WindowFacts {
  app: string;
  /** The scale of its monitor. */
  zoom: number;
}

const VALUED = new Set<Role>(['spinbutton', 'slider', 'combobox', 'progressbar', 'cell']);
/** The value of a page or a link is its address. That of any other document is its text. */
const ADDRESS = /^[a-z][a-z\d+.-]+:(?! ).*$/i;
/** Explorer and others wrap the parts of a date in these. */
const DIRECTION_MARKS = /[\u200e\u200f\u202a-\u202e\u2066-\u2069]/g;

export async function partOf(element: AutomationElement, window: WindowFacts, parent?: Facts): Promise<Part> {
  const { facts } = element;
  const part = plainPartOf(element, window, parent);
  if (facts.className === 'XLSpreadsheetGrid') return asSheet(part, element, (cell) => plainPartOf(cell, window));
  if (facts.className === '_WwG') return asWordDocument(part, element, window.app);
  if (facts.className === 'UIItemsView') return asFolderView(part, element, window);
  // Its name is that of its column.
  if (facts.className === 'UIProperty') return { ...part, name: part.value ?? part.name, value: undefined };
  if (facts.automationId === 'FileTabButton') return { ...part, name: part.name.replace(/ tab$/i, '') };
  if (facts.type === 'SplitButton') return asSplitButton(part, await part.children().catch(() => []));
  if (isNameBox(facts, window.app)) return withStates(part, 'unreadable');
  if (part.role === 'textbox') return asField(part, element, window.zoom);
  const isBlankCell = part.role === 'cell' && part.name === '' && facts.value === undefined;
  return part.role === 'terminal' || (isBlankCell && facts.hasText) ? withText(part, element) : part;
}

function plainPartOf(element: AutomationElement, window: WindowFacts, parent?: Facts): Part {
  const { facts } = element;
  const role = roleOf(facts, parent);
  const [x = 0, y = 0, width = 0, height = 0] = (facts.bounds ?? []).map(Math.round);
  const given = VALUED.has(role) ? facts.value || (facts.rangeValue?.toString() ?? facts.value) : undefined;
  const value = given?.replace(DIRECTION_MARKS, '');
  const name = (facts.name || (role === 'text' && facts.value) || '').replace(DIRECTION_MARKS, '');
  return {
    role,
    name,
    hint: facts.description || facts.help || undefined,
    value: role === 'cell' && value === name ? undefined : value,
    states: statesOf(facts, role),
    bounds: { x, y, width, height },
    identity: facts.automationId || undefined,
    isFrame: facts.type === 'TitleBar' || facts.className === 'ApplicationFrameTitleBarWindow',
    drawsRows: drawingOf(facts),
    rowCount: facts.scrollsDown ? facts.rowCount : undefined,
    children: async () => partsOf(await element.children(), window, facts),
    ...((role === 'document' || role === 'link') && { address: () => ADDRESS.exec(facts.value ?? '')?.[0] }),
    focus: element.focus?.bind(element),
    reveal: element.reveal?.bind(element),
    setValue: element.setValue?.bind(element),
  };
}

/** One after another, as some take a question of their own. */
async function partsOf(elements: readonly AutomationElement[], window: WindowFacts, parent: Facts): Promise<Part[]> {
  const parts: Part[] = [];
  for (const element of elements) {
    if (isPageOfWord(element.facts, parent)) parts.push(...(await partsOf(await element.children(), window, parent)));
    else if (element.facts.type !== 'Thumb') parts.push(await partOf(element, window, parent));
  }
  return parts;
}

function drawingOf({ scrollsDown, scrollsAcross, isItemContainer, className }: Facts): Part['drawsRows'] {
  if (scrollsDown === false && !scrollsAcross) return 'all';
  // The ItemContainer pattern is there to find the rows that are not.
  return className === 'UIItemsView' || (scrollsDown && isItemContainer) ? 'some' : undefined;
}

/** Explorer's groups, such as "Today", come and go with their rows, so the rows stand directly in the list. */
function asFolderView(part: Part, element: AutomationElement, window: WindowFacts): Part {
  const ungrouped = async (one: AutomationElement): Promise<AutomationElement[]> =>
    one.facts.type === 'Group'
      ? (await one.children()).filter(({ facts }) => facts.type === 'ListItem' || !facts.isOffscreen)
      : [one];
  const children = async (): Promise<Part[]> =>
    partsOf((await Promise.all((await element.children()).map(ungrouped))).flat(), window, element.facts);
  return { ...part, children };
}

/** The button is its main half, and holds the arrow. Every arrow has the same name, so it takes the button's too. */
function asSplitButton(whole: Part, halves: readonly Part[]): Part {
  const arrow = halves.find(({ role, identity = '' }) => role === 'menuitem' || identity.endsWith('Dropdown'));
  if (!arrow) return whole;
  const main = halves.find((half) => half !== arrow && half.role === 'button');
  const opener: Part = {
    ...arrow,
    role: 'button',
    name: `${whole.name}: ${arrow.name}`,
    states: [...new Set([...arrow.states, arrow.states.includes('expanded') ? 'expanded' : 'collapsed'] as const)],
    hasParts: arrow.states.includes('expanded'),
  };
  return {
    ...whole,
    states: (main ?? whole).states.filter((state) => state !== 'collapsed' && state !== 'expanded'),
    bounds: main?.bounds ?? subtract(whole.bounds, [arrow.bounds])[0] ?? whole.bounds,
    hasParts: true,
    children: async () => [opener, ...halves.filter((half) => half !== arrow && half !== main)],
  };
}
