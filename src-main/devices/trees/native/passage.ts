import { coverageOf, type Gap, gapsOf, type Passage, WHOLE } from '../../../ports/coverage';
import type { TreeNode } from '../../../ports/device';
import { roles } from '../atspi/roles';
import { wordsOf } from './finish';
import type { Part } from './part';
import { nodeOf, type Walk } from './walk';

const INLINE = roles('cell', 'columnheader', 'rowheader', 'link');

/** The text that a control has of its own. Undefined for one whose text is that of what it holds. */
async function ownText(key: string, part: Part): Promise<Passage | undefined> {
  if (part.states.includes('password')) return { text: '', coverage: WHOLE };
  if (part.text) return part.text();
  const isField = part.role === 'textbox' || part.role === 'terminal' || part.states.includes('editable');
  if (!isField) return undefined;
  const text = nodeOf(key, part).value;
  if (text === undefined && part.states.includes('unreadable'))
    return { text: '', coverage: coverageOf([{ why: 'unreadable', key }]) };
  return { text: (part.role === 'terminal' ? text?.trimEnd() : text) ?? '', coverage: WHOLE };
}

export async function passageOf(key: string, part: Part, walk: Walk): Promise<Passage> {
  const own = await ownText(key, part);
  if (own) return own;
  const root = await walk.from(key, part, undefined);
  // A sheet's own text stands in for its cells.
  const gaps: Gap[] = gapsOf(walk.coverage).filter(({ why }) => why !== 'sheet');
  const textOf = async (node: TreeNode): Promise<string> => {
    const inner = walk.parts.get(node.key);
    const passage = inner && (await ownText(node.key, inner));
    gaps.push(...gapsOf(passage?.coverage ?? WHOLE));
    if (passage) return passage.text;
    const cells = node.role === 'row' ? node.children : node.children.filter(({ role }) => role === 'cell');
    const isRow = node.role === 'row' || (node.role === 'option' && cells.length > 0);
    const texts: string[] = [];
    for (const child of isRow ? cells : node.children) texts.push(await textOf(child));
    if (isRow) return texts.join('\t');
    return node.value ?? (texts.filter(Boolean).join(INLINE.has(node.role) ? ' ' : '\n') || wordsOf(node));
  };
  return { text: await textOf(root), coverage: coverageOf(gaps) };
}
