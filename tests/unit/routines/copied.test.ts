import { expect, test } from 'vitest';
import { field, label, type Widget } from '../../support/fake-device';
import { act, plan } from '../../support/fake-model';
import { ADD, library, shop } from './shop';

/** The shop, with more to see. */
function showing(...extras: (string | Widget)[]) {
  const form = shop();
  form.widgets.push(...extras.map((one) => (typeof one === 'string' ? label(one) : one)));
  return form;
}
const enter = (value: string) => `type(${value}, { into: 'Name' }); click('Save');`;

async function learnt(instruction: string, screen: (string | Widget)[], code: string, check = "exists('Saved')") {
  const kept = await library();
  const routine = await kept.learn(showing(...screen).desktop, { instruction, planner: [plan({ code, check })] }, 'It');
  const again = async (other: (string | Widget)[], params?: Record<string, string>) => {
    const { desktop, records } = showing(...other);
    const { outcome } = await kept.replay(desktop, { name: 'It', params });
    return { outcome, records };
  };
  return { ...routine, again };
}

test.each([
  ['Book the total that is due', 'Total due 84.20', '84.20', 'Total due 97.10', '97.10'],
  ['Book the balance', 'Balance: €12.00 (gross)', '12.00', 'Balance: €-3.50 (gross)', '-3.50'],
  ['Enter the reference', 'Reference INV-2031', 'INV-2031', 'Reference CN-7', 'CN-7'],
  ['Add the customer', 'Customer: Ada Lovelace', 'Ada Lovelace', 'Customer: Grace', 'Grace'],
  ['登记应付金额', '应付金额：84.20', '84.20', '应付金额：5', '5'],
])('a value beside its label is read again: %s', async (instruction, first, value, second, now) => {
  const routine = await learnt(instruction, [first], enter(`'${value}'`), `exists('Saved ${value}')`);
  expect(routine.source).not.toContain(value);
  expect(await routine.again([second])).toEqual({ outcome: 'verified', records: [now] });
});

test('so is that of a field, and a text of another form stops the replay before any input', async () => {
  const total = (value: string): Widget => ({ ...field('Total'), value });
  const fromField = await learnt('Book the total', [total('84.20')], enter("'84.20'"));
  expect(await fromField.again([total('9.99')])).toEqual({ outcome: 'verified', records: ['9.99'] });
  const fromText = await learnt('Book the total', ['Total 84.20'], enter("'84.20'"));
  expect(await fromText.again(['Total not known yet'])).toEqual({ outcome: 'script-failed', records: [] });
});

test.each([
  ['respelled', ['Total due 1,250.40'], enter("'1250.4'"), '1250.4'],
  ['as a number', ['Total due 1,250.40'], `const due = 1250.4; ${enter('due.toFixed(2)')}`, '1250.4'],
  ['respelled by code', ['Total due 1,250.40'], enter("'1,250.40'.replace(',', '') + ' '.trim()"), undefined],
  ['added up', ['Net 70.00', 'Tax 14.20'], enter("'84.20'"), '84.20'],
  ['added up by code', ['Net 70.5', 'Tax 14.25'], enter('String(70.5 + 14.25)'), '14.25'],
  ['counted', ['Alder', 'Birch'], enter("'2'"), "'2'"],
  ['a date', ['Due 2031-04-05'], enter("'5 April 2031'"), 'April'],
  ['the largest of several', ['Total north 84.20', 'Total south 12.00'], enter("'84.20'"), '84.20'],
  ['a name', ['Ada Lovelace'], enter("'Ada Lovelace'"), 'Lovelace'],
  ['a name in capitals', ['Ada Lovelace'], enter("'ADA LOVELACE'"), 'LOVELACE'],
  ['a name turned round', ['Ada Lovelace'], enter("'Lovelace, Ada'"), 'Lovelace'],
  [
    'a name within composed words',
    ['From Ada Lovelace, today'],
    enter("'Many thanks to Ada Lovelace for it'"),
    'Lovelace',
  ],
  ['an address', ['Write to ada@example.org'], enter("'Sent to ada@example.org by me'"), 'ada@'],
  ['Chinese', ['张三'], enter("'张三'"), '张三'],
  ['in a query', ['Invoice 1042'], `click('Invoice 1042'); ${enter("'Paid'")}`, '1042'],
  ['in a path', ['scan-0042.pdf'], `files.stat('~/Scans/scan-0042.pdf'); ${enter("'Filed'")}`, '0042'],
])('what the planner read or worked out is not spelled out: %s', async (_name, screen, code, value = '1,250.40') => {
  const routine = await learnt('Book the total', screen, code);
  expect(routine.source.replace(/.*accepts.*/, '')).not.toContain(value);
  expect(routine.notes.join()).toMatch(/is the parameter|reads it anew/);
});

test('a word that the code picks by what it reads stays, though the screen had it too', async () => {
  const code = enter("exists('Paid in full') ? 'yes' : 'no'");
  const routine = await learnt('Note whether it is paid', ['Paid in full', 'yes'], code);
  expect(await routine.again(['Open'])).toEqual({ outcome: 'verified', records: ['no'] });
});

test('such a parameter has to be given, and reaches the application and the check', async () => {
  const routine = await learnt('Book the sum', ['Net 70', 'Tax 14.20'], enter("'84.20'"), "exists('Saved 84.20')");
  await expect(routine.again([])).rejects.toThrow('needs a value for name');
  expect(await routine.again([], { name: '5.00' })).toEqual({ outcome: 'verified', records: ['5.00'] });
});

test('a list that was copied is one parameter, of any length', async () => {
  const loop = (items: string, value: string) => `for (const one of ${items}) { ${enter(value)} }`;
  const names = await learnt('Add them all', ['Alder', 'Birch'], loop("['Alder', 'Birch']", 'one'));
  expect((await names.again([], { items: 'Ash; Oak; Yew' })).records).toEqual(['Ash', 'Oak', 'Yew']);
  const pairs = await learnt('Add them all', ['Alder 30'], loop("[{ who: 'Alder', due: 30 }]", 'one.who + one.due'));
  expect((await pairs.again([], { items: '[{"who":"Ash","due":4}]' })).records).toEqual(['Ash4']);
});

test('what a script logged for the planner counts as seen', async () => {
  const { learn, write, folder } = await library();
  await write('letter.txt', 'Sender: Grace Hopper');
  const look = plan({ code: "log(files.read('~/letter.txt'))", look_again: true });
  const planner = [look, act({ id: 1, code: enter("'Grace Hopper'"), check: "exists('Saved')" })];
  const routine = await learn(shop().desktop, { instruction: 'Add the sender of letter.txt', home: folder, planner });
  expect(routine.source).not.toContain('Hopper');
});

test.each([
  ['a note', enter("'Thank you for your order. We will be in touch.'")],
  ['a word that is also a button', enter("'Options'")],
  ['a numbered point', enter("'1. Buy milk'")],
  ['a formula', enter("'=ROUND(SUM(B2:B19)*100, 2)'")],
  ['a list of the user’s', `for (const one of ['Alder', 'Birch']) { ${enter('one')} }`],
  ['labels, counters and times', `for (let n = 0; n < 2; n++) click('Step 2'); wait(250); ${enter("'Done'")}`],
])('what the planner composed, and the words of the application, stay: %s', async (_name, code) => {
  const screen = ['Your order is ready for you', 'Step 2', 'Balance 250', 'Alder'];
  const routine = await learnt('Answer Alder and Birch', screen, code);
  expect(routine.params).toEqual({});
  expect((await routine.again(screen)).outcome).toBe('verified');
});

test('its own words do not count as copied once the screen shows them', async () => {
  const { learn } = await library();
  const planner = [
    plan({ code: "type('Kind regards', { into: 'Name' })", look_again: true }),
    act({ id: 1, code: "click('Save')", check: "exists('Saved Kind regards')" }),
  ];
  expect((await learn(shop().desktop, { planner })).params).toEqual({});
});

test('a repair that spells out what it saw is not offered, and the next row does not get it', async () => {
  const { add, replay, routines, write } = await library();
  await add(ADD.replace('`Saved ${params.company}`', "'Saved ' + params.company"));
  const { desktop, records, store } = showing('Branch: Cork');
  store.name = 'Store';
  const planner = [act({ id: 1, code: "type('Cork', { into: 'City' }); click('Store')" })];
  const file = await write('rows.csv', 'company\nAcme\nZed');
  const ran = await replay(desktop, { name: 'Add a customer', each: { file } }, { planner });
  expect(records).toEqual(['Acme/Cork']);
  expect(ran.all('notice').map(({ text }) => text)).toContainEqual(expect.stringContaining('spells out "Cork"'));
  expect((await routines.read('Add a customer')).repairs).toEqual([]);
});
