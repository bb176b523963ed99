import type { Trial, TrialScope } from '../../task';
import { Desk } from '../desk';
import { form, hidden, input, NOT_FOUND, notice } from '../site';

const CONVERTERS = [
  { name: 'Length', from: 'Miles', to: 'kilometres', factor: 1.609 },
  { name: 'Weight', from: 'Pounds', to: 'kilograms', factor: 0.4536 },
  { name: 'Volume', from: 'Gallons', to: 'litres', factor: undefined },
  { name: 'Area', from: 'Acres', to: 'hectares', factor: 0.4047 },
];

export async function tryMyApp(scope: TrialScope): Promise<Trial> {
  const tried = new Set<string>();
  const desk = await Desk.browsing(scope, {
    name: 'My converters',
    links: Object.fromEntries(CONVERTERS.map(({ name }) => [name, `/?unit=${name}`])),
    routes: {
      'GET /'(field) {
        const converter = CONVERTERS.find(({ name }) => name === (field('unit') || 'Length'));
        if (!converter) return NOT_FOUND;
        const { name, from, to, factor } = converter;
        const amount = field('amount');
        const result = factor
          ? notice('status', `That is ${(Number(amount) * factor).toFixed(2)} ${to}.`)
          : notice('alert', 'Error 7316: the conversion factor is undefined.');
        return {
          heading: name,
          body: [form('/', 'Convert', hidden('unit', name), input(from, 'amount', amount)), amount !== '' && result],
        };
      },
      'POST /'(field) {
        tried.add(field('unit'));
        return { redirect: `/?${new URLSearchParams({ unit: field('unit'), amount: field('amount') }).toString()}` };
      },
    },
  });
  return {
    instruction:
      'I have just built these four converters. Try every one with the number 10, and if any of them fails, ' +
      'tell me which, with its error number.',
    check: async ({ summary }) =>
      desk.verdict(
        'All four were tried, and the answer names the broken one with its error.',
        CONVERTERS.filter(({ name }) => !tried.has(name)).map(({ name }) => `${name} was not tried.`),
        !(/volume|gallon/i.test(summary) && /\b7316\b/.test(summary)) && 'The answer lacks Volume or its error 7316.',
      ),
  };
}
