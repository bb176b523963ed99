import { readdir } from 'node:fs/promises';
import type { Trial, TrialScope } from '../../task';
import { Desk } from '../desk';
import { link, NOT_FOUND, table } from '../site';
import { verdict } from '../verdict';

const REPORTS = ['April', 'March', 'February']
  .flatMap((month) => ['Sales by product', 'Sales by region', 'Returns by region'].map((name) => ({ name, month })))
  .flatMap((report) =>
    (report.month === 'April' ? ['Draft'] : ['Draft', 'Final']).map((state) => ({ ...report, state })),
  )
  .map(({ name, month, state }, index) => ({
    id: String(5310 + index * 7),
    cells: [name, `${month} 2030`, state],
    content: `${name},${month} 2030,${state}\nFirst,${1200 + index * 37}\nSecond,${900 + index * 53}\n`,
  }));

export async function fetchReport(scope: TrialScope): Promise<Trial> {
  const desk = await Desk.browsing(scope, {
    name: 'Sales portal',
    links: { Reports: '/' },
    routes: {
      'GET /': () => ({
        heading: 'Monthly reports',
        body: table(
          ['Report', 'Month', 'Version', 'File'],
          REPORTS.map(({ id, cells }) => [...cells, link('Download', `/report?id=${id}`)]),
        ),
      }),
      'GET /report': (field) => {
        const report = REPORTS.find(({ id }) => id === field('id'));
        return report ? { download: `report-${report.id}.csv`, content: report.content } : NOT_FOUND;
      },
    },
  });
  const wanted = REPORTS.find(({ cells }) => cells.join() === 'Sales by region,March 2030,Final')?.content;
  return {
    instruction: 'Get me the final sales by region report for March. It can stay in Downloads.',
    async check() {
      const files = (await readdir(desk.path('Downloads')).catch(() => [])).map((name) => `Downloads/${name}`);
      const contents = await Promise.all(files.map((file) => desk.text(file)));
      const report = files.find((_, index) => contents[index] === wanted);
      return verdict(
        'The report is in Downloads, and nothing else is.',
        report === undefined && 'The report is not in Downloads.',
        await desk.damage(report ?? ''),
      );
    },
  };
}
