import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { patch } from '../../tests/support/oscar';
import { addCustomer, findRoutine, writeRoutine } from '../../tests/support/overlay-routines';
import { clickOn, type Stage } from '../../tests/support/overlay-stage';

const ROWS = 'Company,City\nExample Ltd,Leeds\nSample GmbH,Berlin\nDemo SA,Lyon\nModel BV,\nTrial AB,Malmö\n';
const CUE = "\n    while (params.city === 'Lyon' && !files.stat('third')) wait(100);";

/** A routine is picked, repaired, and run over rows. It stays, for the bar's picture. */
export async function routineTour(stage: Stage, scene: (name: string) => Promise<void>) {
  const { overlay, desktop } = stage;
  const { page } = overlay;
  const table = path.join(desktop.home, 'new-customers.csv');
  writeFileSync(table, ROWS);
  const file = writeRoutine(overlay, 'add', addCustomer('Add a customer', 'Store'));
  await page.evaluate((routine) => window.oscar.call('changeRoutine', { routine, hotkey: 'ctrl+alt+1' }), file);
  await stage.reset();
  stage.script(
    patch('The button is called Save now.', {
      goal: 'Fill in and save the form',
      done_when: 'the customer is listed',
      code: clickOn('Save'),
      check: "exists({ role: 'listitem', name: params.company })",
    }),
  );
  await overlay.press('ctrl+alt+1');
  await page.locator('[data-keyboard=true] .values textarea:focus').waitFor();
  await overlay.type('Example Ltd\tLeeds');
  await scene('routine');
  await overlay.press('Return');
  await overlay.approve('Change the plan?');
  await overlay.approve('Click Save');
  await overlay.button('Update the routine').waitFor();
  await scene('repair');
  await overlay.button('Open the routine').click();
  await scene('routine-repair');
  await overlay.button('Update the routine').click();
  await page.getByText('The routine is updated.').waitFor();

  writeRoutine(overlay, 'add', addCustomer('Add a customer', 'Save', CUE));
  await stage.reset();
  const drop = await overlay.hold(await findRoutine(overlay, 'Add a customer'), table);
  await scene('dropping');
  await drop();
  await scene('routine-rows');
  await overlay.button('Run each row').click();
  await page.getByText('2 of 5').first().waitFor();
  await scene('rows-running');
  writeFileSync(path.join(desktop.home, 'third'), '');
  await page.locator('.card').or(overlay.button('Open the results')).waitFor();
  await scene('rows');
  await overlay.summon();
  await overlay.press('ctrl+n', 'ctrl+a', 'BackSpace', 'ctrl+r');
  await scene('routines');
}
