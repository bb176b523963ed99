import type { ElementState, Role } from '../../../src-shared/elements';
import type { Part } from '../native/part';
import { type Dialect, likeness } from '../native/xa11y';
import type { Field } from './controls';

/** The control types of UI Automation that xa11y lumps together with others. */
const CONTROL_TYPES: Record<number, Role> = { 50008: 'listbox', 50023: 'tree', 50034: 'row', 50035: 'columnheader' };
const [LIST_ITEM, DOCUMENT, SPINNER] = [50007, 50030, 50016];
/** A field this high, at 100%, has room for three lines. */
const MULTILINE_HEIGHT = 48;
const PASSWORD_WORDS =
  /pass(word|code|phrase|wort)|kennwort|mot de passe|contraseña|senha|wachtwoord|пароль|密码|密碼|パスワード|비밀번호|\bpin\b/i;

/** `fields` are the window's classic text fields, and `zoom` its monitor's scale. Bounds are physical pixels already. */
export function automationDialect(fields: readonly Field[], zoom: number): Dialect {
  return {
    scale: 1,
    refine(part, { raw, actions }) {
      const type = Number(raw.control_type_id);
      const className = typeof raw.class_name === 'string' ? raw.class_name : '';
      part.role = CONTROL_TYPES[type] ?? part.role;
      if (part.role === 'listbox' && !part.states.includes('focusable') && className === '') part.role = 'list';
      if (type === LIST_ITEM && actions.includes('select')) part.role = 'option';
      // The arrows beside a classic field hold no text.
      if (type === SPINNER && className === 'msctls_updown32') Object.assign(part, { role: 'group', states: [] });
      // An editor's text area is a document, like a page.
      if (type === DOCUMENT && /edit/i.test(className)) {
        part.role = 'textbox';
        add(part, 'editable', 'multiline');
      }
      if (part.role === 'document') add(part, 'scrollable');
      if (className === 'TermControl') Object.assign(part, { role: 'terminal', value: undefined });
      if (part.role === 'textbox') refineField(part, className, fields, zoom);
      return true;
    },
  };
}

function add(part: Part, ...states: ElementState[]): void {
  part.states = [...new Set([...part.states, ...states])];
}

/** xa11y passes on neither IsPassword nor whether a field has lines. */
function refineField(part: Part, className: string, fields: readonly Field[], zoom: number): void {
  const classic = fields.find(({ bounds }) => likeness(bounds, part.bounds) > 0.9);
  if (classic) {
    part.states = part.states.filter((state) => !['editable', 'readonly', 'multiline'].includes(state));
    add(part, ...classic.states);
    if (classic.states.includes('password')) part.value = classic.bullets();
    return;
  }
  const { value, name, hint = '', identity = '' } = part;
  const isMasked = /^[•●*]+$/.test(value ?? '');
  // An empty one in a page can be told only by what it is called.
  const seemsSecret = value === undefined && PASSWORD_WORDS.test(`${name} ${hint} ${identity}`);
  if (className === 'PasswordBox' || isMasked || seemsSecret) add(part, 'password');
  else if (part.bounds.height >= MULTILINE_HEIGHT * zoom || /[\r\n]/.test(value ?? '')) add(part, 'multiline');
}
