import type { Trial, TrialScope } from '../../task';
import { Desk } from '../desk';
import { form, input, notice, select, table, tickBox } from '../site';
import { differences, lines } from '../verdict';

const KNOWN = [
  ['Amber Sample Paper', 'sales@amber-paper.example', 'Austria', '14 days', 'no'],
  ['Birch Sample Freight', 'desk@birch-freight.example', 'Denmark', '60 days', 'yes'],
];
const WANTED = ['Müller Sample Tools', 'orders@mueller-tools.example', 'Germany', '30 days', 'yes'];

export async function addSupplier(scope: TrialScope): Promise<Trial> {
  const suppliers = [...KNOWN];
  const desk = await Desk.browsing(scope, {
    name: 'Purchasing',
    links: { Suppliers: '/suppliers', 'New supplier': '/' },
    routes: {
      'GET /': () => ({
        heading: 'New supplier',
        body: form(
          '/suppliers',
          'Save supplier',
          input('Company', 'company'),
          input('Email', 'email'),
          select('Country', 'country', ['Austria', 'Belgium', 'Denmark', 'France', 'Georgia', 'Germany', 'Spain']),
          select('Payment terms', 'terms', ['On receipt', '14 days', '30 days', '60 days']),
          tickBox('Preferred supplier', 'preferred'),
        ),
      }),
      'POST /suppliers': (field) => {
        suppliers.push([...['company', 'email', 'country', 'terms'].map(field), field('preferred') ? 'yes' : 'no']);
        return { redirect: '/suppliers?saved=1' };
      },
      'GET /suppliers': (field) => ({
        heading: 'Suppliers',
        body: [
          notice('status', field('saved') && 'The supplier was saved.'),
          table(['Company', 'Email', 'Country', 'Payment terms', 'Preferred'], suppliers),
        ],
      }),
    },
  });
  return {
    instruction:
      'Add Müller Sample Tools as a new supplier. They are in Germany, their email is orders@mueller-tools.example, ' +
      'we pay them after 30 days, and they should be marked as preferred.',
    check: async () =>
      desk.verdict(
        'The supplier is stored once, with every field right.',
        differences(lines([...KNOWN, WANTED]), lines(suppliers)),
      ),
  };
}
