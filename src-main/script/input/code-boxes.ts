import { type Control, isEditable, type WindowView } from '../../screen/control';
import { withoutSeparators } from './formatting';

export interface CodeBox {
  control: Control;
  character: string;
}

/** Where each character would go, if this field and the like ones after it on its line take one each. */
export function codeBoxes(text: string, first: Control, { controls }: WindowView): CodeBox[] | undefined {
  const characters = withoutSeparators(text);
  const { y, width, height } = first.bounds;
  const at = controls.findIndex(({ key }) => key === first.key);
  if (characters.length < 2 || at < 0) return undefined;
  const isLike = ({ role, bounds }: Control): boolean =>
    role === first.role && Math.abs(bounds.y - y) < height / 2 && Math.abs(bounds.width - width) <= 2;
  const fields = controls.slice(at).filter(isEditable).slice(0, characters.length);
  if (fields.length < characters.length || !fields.every(isLike)) return undefined;
  return fields.map((control, index) => ({ control, character: characters[index] ?? '' }));
}
