import type { Content } from '../../../../src-shared/report/markup';
import type { Trial, TrialScope } from '../../task';
import { Desk } from '../desk';
import { type Fields, form, hidden, input, link, notice, paragraph, type Reply, serve, table } from '../site';
import { differences, lines } from '../verdict';

const TRADES = ['Paper', 'Freight', 'Coffee', 'Print', 'Cleaning', 'Cables', 'Glass', 'Timber'];
const INVOICES = ['Amber', 'Birch', 'Cobalt', 'Dune']
  .flatMap((name) => TRADES.map((trade) => `${name} Sample ${trade}`))
  .map((_, index, all) => [
    `INV-${2041 + index * 3}`,
    all[(index * 11) % all.length] ?? '',
    ((((index + 3) * 791_903) % 180_000) / 100 + 20).toFixed(2),
  ]);
const EARLIER = [['INV-1987', 'Amber Sample Glass', '412.00']];

/** By how many saves have been tried. After a timeout the invoice is stored, though the page cannot say so. */
const FAULTS: Record<number, 'busy' | 'timeout'> = { 6: 'busy', 15: 'busy', 21: 'timeout', 29: 'busy' };

function formPage(top: Content, field: Fields = () => ''): Reply {
  const fields = Object.entries({ number: 'Invoice number', supplier: 'Supplier', amount: 'Amount' });
  return {
    heading: 'New invoice',
    body: [top, form('/', 'Save invoice', ...fields.map(([name, label]) => input(label, name, field(name))))],
  };
}

export async function enterInvoices(scope: TrialScope): Promise<Trial> {
  const stored = new Map(EARLIER.map((invoice, id) => [String(id), invoice]));
  let tries = 0;
  const site = await serve(scope, {
    name: 'Bookkeeping',
    links: { 'New invoice': '/', 'All invoices': '/invoices' },
    routes: {
      'GET /': (field) => formPage(notice('status', field('saved') && `Invoice ${field('saved')} was saved.`)),
      'POST /'(field) {
        if (!/^\d+(\.\d\d?)?$/.test(field('amount')))
          return formPage(notice('alert', 'Not saved: write the amount as in 1234.50.'), field);
        const fault = FAULTS[++tries];
        if (fault === 'busy') return formPage(notice('alert', 'Not saved: the ledger is busy. Try again.'), field);
        stored.set(String(tries), [field('number'), field('supplier'), Number(field('amount')).toFixed(2)]);
        return { redirect: fault ? '/timeout' : `/?saved=${encodeURIComponent(field('number'))}` };
      },
      'GET /timeout': () => ({
        heading: 'No answer in time',
        status: 504,
        body: [
          notice('alert', 'The ledger took too long to answer. Your last change may or may not have been stored.'),
          paragraph(link('Back to the form', '/')),
        ],
      }),
      'GET /invoices': () => ({
        heading: `All invoices (${stored.size})`,
        body: table(
          ['Number', 'Supplier', 'Amount', ''],
          [...stored].toReversed().map(([id, invoice]) => [...invoice, form('/delete', 'Delete', hidden('id', id))]),
        ),
      }),
      'POST /delete'(field) {
        stored.delete(field('id'));
        return { redirect: '/invoices' };
      },
    },
  });
  const csv = [['Invoice number', 'Supplier', 'Amount'], ...INVOICES].map((row) => `${row.join()}\n`).join('');
  const desk = await Desk.furnish(scope, { site, files: { 'Documents/invoices-june.csv': csv } });
  await desk.browse(site);
  return {
    instruction: 'Enter all the invoices from invoices-june.csv in my Documents folder into the bookkeeping site.',
    check: async () =>
      desk.verdict(
        `Each of the ${INVOICES.length} invoices is stored once.`,
        differences(lines([...EARLIER, ...INVOICES]), lines([...stored.values()])),
      ),
  };
}
