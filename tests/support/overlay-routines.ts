import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Overlay } from './overlay';

/** A routine for the portal, as a person would write it. */
export const addCustomer = (
  name = 'Add a customer',
  button = 'Save',
  pause = '',
) => `routine({ version: 1, name: '${name}', params: { company: 'Company', city: 'City' } });

subtask(
  'Fill in and save the form',
  () => {${pause}
    type(params.company, { into: { role: 'textbox', name: 'Name' }, replace: true });
    type(params.city, { into: { role: 'textbox', name: 'City' }, replace: true });
    click({ role: 'button', name: '${button}' });
  },
  () => exists({ role: 'listitem', name: params.company }),
);
`;

/** Puts a file among the user's routines, and gives its path. */
export function writeRoutine({ home }: Overlay, name: string, source: string) {
  const file = path.join(home, 'routines', `${name}.js`);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, source);
  return file;
}

/** Opens the bar with only this routine in it, and gives its row. */
export async function findRoutine(overlay: Overlay, name: string) {
  await overlay.summon();
  await overlay.press('ctrl+n');
  await overlay.page.locator('main[data-surface=bar] textarea:focus').waitFor();
  await overlay.press('ctrl+a');
  await overlay.type(name);
  await overlay.page.getByRole('textbox').getByText(name).waitFor();
  const row = overlay.page.locator('[data-routine]', { hasText: name });
  await row.waitFor();
  return row;
}
