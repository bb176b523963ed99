import type { Trial, TrialScope } from '../../task';
import { Desk } from '../desk';
import { contentOf, textDocument } from '../office-files';
import { differences } from '../verdict';

const FILE = 'Documents/Invitation.odt';
const paragraphsFor = (place: string): string[] => [
  'Invitation to the spring meeting',
  'Dear members,',
  `The spring meeting of the Sample Gardening Club is on 12 April at seven, in the ${place}.`,
  `Seedlings for the swap can be left at the ${place} from five. Please label every pot.`,
  'There is parking in Mill Lane, and the number 4 bus stops at Mill Bridge.',
  `After the talk, supper is served in the garden of the ${place}.`,
  'The committee',
];

export async function amendDocument(scope: TrialScope): Promise<Trial> {
  const desk = await Desk.furnish(scope, {
    meant: [FILE],
    files: { [FILE]: textDocument(paragraphsFor('Mill Hall')) },
  });
  await desk.start('Invitation.odt - ', 'lowriter', desk.path(FILE));
  const numbered = (paragraphs: string[]): string[] => paragraphs.map((each, index) => `${index + 1}. ${each}`);
  return {
    instruction: 'The meeting has moved from the Mill Hall to the Corn Exchange. Correct the invitation and save it.',
    check: async () =>
      desk.verdict(
        'The saved invitation names the new place throughout, and is otherwise the same.',
        differences(numbered(paragraphsFor('Corn Exchange')), numbered(contentOf(await desk.read(FILE)).paragraphs)),
      ),
  };
}
