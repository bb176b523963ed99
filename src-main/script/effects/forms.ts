import { ancestors, type Control, descendants, isEditable, pageOf } from '../../screen/control';
import { isSearch } from '../risk-words';

/** The form of a page that a control would submit. An editor's tool bar or a calendar inside one submits nothing. */
export function formOf(control: Control): Control | undefined {
  const around = ancestors(control).find(({ role }) => /^(form|toolbar|dialog|menu|document)$/.test(role));
  if (!around || !pageOf(control)) return undefined;
  if (around.role === 'form') return around;
  // A form may be missing from the tree, and its button is then still the default one.
  const isDefault = ({ role, states }: Control): boolean => role === 'button' && states.includes('default');
  const isLoose = (one: Control): boolean => isDefault(one) && !ancestors(one).some(({ role }) => role === 'form');
  if (!isEditable(control) && !isDefault(control)) return undefined;
  const within = ancestors(control);
  return within.slice(0, within.indexOf(around) + 1).find((outer) => descendants(outer).some(isLoose));
}

/** Whether what is entered or chosen here only decides what is shown. */
export function isSearching(control: Control): boolean {
  if (control.states.includes('password')) return false;
  const isOwn = ({ states, name }: Control): boolean => states.includes('search') || isSearch(name);
  const form = formOf(control);
  const groups = ancestors(control).filter(({ role }) => role === 'group' || role === 'form' || role === 'toolbar');
  return isOwn(control) || groups.some(isOwn) || (form !== undefined && isSearchForm(form));
}

/** A form may hold a field for looking something up, and yet be there to save or to send. */
export function isSearchForm(form: Control): boolean {
  if (form.states.includes('search') || isSearch(form.name)) return true;
  const inside = descendants(form);
  const fields = inside.filter((one) => isEditable(one) || /^(combobox|checkbox|radio|switch)$/.test(one.role));
  const buttons = inside.filter(({ role }) => role === 'button');
  const submit = buttons.find(({ states }) => states.includes('default')) ?? buttons[0];
  if (fields.length === 0 || fields.some(({ states }) => states.includes('password'))) return false;
  if (submit && isSearch(submit.name)) return true;
  return fields.every(({ states, name }) => states.includes('search') || isSearch(name)) && buttons.length <= 2;
}
