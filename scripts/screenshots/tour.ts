import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { call, stall } from '../../tests/support/model-server';
import { PAUSE_KEY } from '../../tests/support/overlay';
import { plan } from '../../tests/support/oscar';
import { clickOn, planCode, type Stage } from '../../tests/support/overlay-stage';

const CUSTOMERS = `name,email,city
Example Ltd,office@example.org,Leeds
Sample GmbH,post@example.net,
Demo SA,bureau@example.com,Lyon
`;

/** Holds the script at the second customer until the tour, having its pictures, makes this file. */
const CUE = " while (!c.city && !files.stat('cue')) wait(100);";

const enter = (city: string, listed: string, cue = '') => ({
  done_when: 'every customer is listed',
  code: `each(recall('customers'), (c) => {
  type(c.name, { into: { name: 'Name' }, replace: true });
  type(c.email, { into: { name: 'Email' }, replace: true });${cue}
  type(${city}, { into: { name: 'City' } });
  ${clickOn('Save')}
}, { key: (c) => c.name, check: (c) => ${listed} });`,
  check: "findAll({ role: 'listitem' }).length === 3",
});

/** Takes the overlay through its states, and calls `scene` at each. */
export async function tour(stage: Stage, scene: (name: string) => Promise<void>) {
  const { overlay, desktop } = stage;
  const { page } = overlay;
  const card = (text: string) => page.locator('.card', { hasText: text }).waitFor();
  writeFileSync(path.join(desktop.home, 'customers.csv'), CUSTOMERS);
  await stage.reset({ savedInstructions: [{ text: 'File this month’s receipts' }] });

  const planning = stall(
    plan(
      {
        goal: 'Read the customers',
        done_when: '3 rows are read from the file',
        code: "remember('customers', files.rows('customers.csv'));",
        check: "recall('customers').length === files.rows('customers.csv').length",
      },
      { goal: 'Enter each customer', ...enter('c.city', "read({ name: 'Customers' }).includes(c.name)", CUE) },
    ),
  );
  stage.script(
    planning,
    call('ask_user', { question: 'Sample GmbH has no city in the file. Which is it?', options: ['Berlin', 'Hamburg'] }),
    call('patch', {
      reason: 'The portal requires a city. I will use Berlin.',
      subtasks: [
        {
          goal: 'Enter the 2 customers still missing',
          ...enter("c.city || 'Berlin'", "exists({ role: 'listitem', name: c.name })"),
        },
      ],
    }),
    call('verdict', {
      status: 'passed',
      observed: 'The list shows each name exactly once.',
      answer: 'All three customers are in the portal.',
    }),
  );
  const site = new URL(stage.portal.url).origin;
  stage.permit = { read: ['customers.csv'], change: [site] };
  await overlay.instruct('Enter the new customers from customers.csv into the portal');
  await stage.reached(planning);
  await scene('planning');
  planning.release();
  await card('Click Save');
  await overlay.click(overlay.button('Allow for this run'));
  await page.getByText('1 item done').waitFor();
  await overlay.says('Typing into Email');
  await scene('desktop');
  await scene('run');
  await overlay.button('Shrink to a pill').click();
  await scene('pill');
  await overlay.press(PAUSE_KEY);
  await scene('pill-paused');
  await overlay.button('Show the panel').click();
  await scene('paused');
  await overlay.press(PAUSE_KEY);
  writeFileSync(path.join(desktop.home, 'cue'), '');
  await card('Which is it?');
  await scene('question');
  await overlay.button('Berlin').click();
  await card('Change the plan?');
  await scene('replan');
  await overlay.button('Edit').click();
  await scene('plan-editor');
  await overlay.button('Cancel').click();
  await overlay.approve('Change the plan?');
  await overlay.says('Done and verified');
  await scene('done');
  await overlay.button('Review steps').click();
  await overlay.button(/still missing/).click();
  await overlay.button(/Berlin” into City/).click();
  await scene('review');
  await overlay.button('Enlarge the picture').click();
  await scene('enlarged');

  await overlay.summon();
  await overlay.press('ctrl+n');
  await page.getByRole('option', { name: /^Enter the new customers/ }).waitFor();
  await overlay.press('Down');
  await scene('bar');
  for (const [name, chord] of Object.entries({ actions: 'ctrl+k', history: 'ctrl+h', settings: 'ctrl+comma' })) {
    await overlay.press(chord);
    await scene(name);
  }
  for (const section of ['Hotkeys', 'Safety', 'General', 'Checks']) {
    await page.getByRole('radio', { name: section }).click();
    await scene(section.toLowerCase());
  }

  await page.evaluate(() => window.oscar.call('changeSettings', { mode: 'supervised' }));
  stage.script(plan({ goal: 'Empty the list', done_when: 'no customer is listed', code: clickOn('Delete all') }));
  stage.permit = { change: [site] };
  await overlay.instruct('Clear the customer list');
  await card('Follow this plan?');
  await scene('plan');
  await overlay.approve('Follow this plan?');
  await card('Click Delete all');
  await scene('step');
  await overlay.button('Decline').click();
  await overlay.says('Declined');
  await scene('declined');

  await stage.reset({ mode: 'auto', maxAttempts: 1 });
  stage.script(planCode("type('42', { into: { name: 'Account' } });"));
  await overlay.instruct('Set the account number to 42');
  await overlay.says('Out of attempts');
  await scene('failed');
}
