import { type TreeNode, VALUE_LIMIT } from '../../../ports/device';
import { descendants, markLoading, shape } from '../atspi/shape';

/** What browsers call the button that stands in for Reload while a page loads. */
const STOP =
  /^(stop( loading\b.*)?|laden .*(anhalten|stoppen)|arrêter le chargement.*|detener( la carga.*)?|停止加载.*)$/i;

/** Gives a tree whose nodes have all been read the form that it has on every system. */
export function finished(root: TreeNode): TreeNode {
  for (const node of [...descendants(root).reverse(), root]) {
    node.name = node.name.slice(0, VALUE_LIMIT);
    if (node.value !== undefined)
      node.value =
        node.role === 'terminal' ? node.value.trimEnd().slice(-VALUE_LIMIT) : node.value.slice(0, VALUE_LIMIT);
    // Of a row, macOS has only cells, and of a cell only the texts and fields inside it.
    if (node.role === 'treeitem' || node.role === 'cell')
      node.name ||= descendants(node).map(wordsOf).find(Boolean) ?? '';
    if (node.role === 'textbox' && !node.states.includes('multiline')) keepDateParts(node);
    shape(node);
  }
  markLoading(
    root,
    ({ name, hint = '', states }) => !states.includes('disabled') && (STOP.test(name) || STOP.test(hint)),
  );
  return root;
}

export function wordsOf({ role, name, value }: TreeNode): string {
  return value ?? (role === 'img' || role === 'scrollbar' ? '' : name);
}

/** Any other field holds only its own text once more. */
function keepDateParts(field: TreeNode): void {
  const parts = descendants(field).filter(({ role }) => role === 'spinbutton');
  if (parts.length < 2) {
    field.children = [];
    return;
  }
  field.states = field.states.filter((state) => state !== 'unreadable');
  // macOS gives the parts as numbers. 0 is one that is not filled in, unless the whole field is.
  for (const part of parts)
    if (/^\d$/.test(part.value ?? '') && (field.value || part.value !== '0')) part.value = `0${part.value}`;
}
