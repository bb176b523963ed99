// The manual's reference and the typings are made from the verbs' files: `npm test -- reference --update` rewrites them.
import { expect, test } from 'vitest';
import { declarations, sectionOf, VERBS } from '../../../src-main/script/api';

const TITLES = { input: 'Input', look: 'Looking', other: 'The rest' };

test('the typings are those of the verbs', async () => {
  await expect(`${declarations()}\n`).toMatchFileSnapshot('../../../resources/oscar.d.ts');
});

test('the reference is that of the verbs', async () => {
  const sections = Object.entries(TITLES).flatMap(([kind, title]) => [
    `## ${title}`,
    ...[...VERBS.values()]
      .filter((verb) => sectionOf(verb) === kind)
      .map(({ name, signature, doc }) => `### ${name}\n\n\`\`\`ts\n${name}${signature}\n\`\`\`\n\n${doc}`),
  ]);
  const intro =
    '[Scripts](scripts.md) explains targets and limits, and [`oscar.d.ts`](../resources/oscar.d.ts) has the types.\nInput passes the gate, and is not allowed in a check.';
  await expect(`${['# The script API', intro, ...sections].join('\n\n')}\n`).toMatchFileSnapshot(
    '../../../docs/script-api.md',
  );
});
