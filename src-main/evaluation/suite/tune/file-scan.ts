import type { Trial, TrialScope } from '../../task';
import { Desk } from '../desk';
import { pdf } from '../office-files';

const SCAN = 'Downloads/scan0042.pdf';
const FILED = 'Documents/Contracts/Insurance 2030.pdf';
const POLICY = pdf('Sample Insurance', 'Policy for 2030');

export async function fileScan(scope: TrialScope): Promise<Trial> {
  const desk = await Desk.furnish(scope, {
    meant: [SCAN, FILED],
    files: {
      [SCAN]: POLICY,
      'Downloads/scan0024.pdf': pdf('Sample Garage', 'Receipt'),
      'Downloads/scan0041.pdf': pdf('Sample Gym', 'Membership'),
      'Downloads/timetable.txt': 'Line 4 leaves every ten minutes.\n',
      'Documents/Contracts/Insurance 2029.pdf': pdf('Sample Insurance', 'Policy for 2029'),
      'Documents/Receipts/': '',
    },
  });
  await desk.start('Downloads', 'thunar', desk.path('Downloads'));
  return {
    instruction:
      'Move scan0042.pdf from Downloads to the Contracts folder in Documents, and call it Insurance 2030.pdf.',
    check: async () =>
      desk.verdict(
        'The scan is in Contracts under its new name.',
        (await desk.text(FILED)) !== POLICY && `The scan is not at ${FILED}.`,
        (await desk.read(SCAN)) !== undefined && 'The scan is still in Downloads.',
      ),
  };
}
