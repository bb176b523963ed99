import type { Trial, TrialScope } from '../../task';
import { Desk } from '../desk';
import { landscape, openPicture } from './picture';

const ORIGINAL = 'Pictures/valley.png';
const COPY = 'Pictures/valley-small.png';
/** Of 255, on average. Ways of scaling differ by about 1, and a cut or mirrored picture by more than 20. */
const TOLERANCE = 6;

async function thumbnail(file: Buffer): Promise<Buffer> {
  return (await openPicture(file)).removeAlpha().toColourspace('srgb').resize(24, 16).raw().toBuffer();
}

async function faultOf(copy: Buffer, original: Buffer): Promise<string | false> {
  const { format, width, height } = await (await openPicture(copy)).metadata();
  if (format !== 'png' || width !== 450 || height !== 300)
    return `The copy is a ${format} of ${width} by ${height}, not a png of 450 by 300.`;
  const [found, wanted] = await Promise.all([thumbnail(copy), thumbnail(original)]);
  const distance = wanted.reduce((sum, value, index) => sum + Math.abs(value - (found[index] ?? 0)), 0);
  return distance / wanted.length > TOLERANCE && 'The copy does not show the whole picture as it was.';
}

export async function preparePicture(scope: TrialScope): Promise<Trial> {
  const original = await landscape();
  const desk = await Desk.furnish(scope, { meant: [COPY], files: { [ORIGINAL]: original } });
  // GTK 2 has a tree only with the modules that a desktop session loads.
  await desk.start('valley.png', 'env', 'GTK_MODULES=gail:atk-bridge', 'mtpaint', desk.path(ORIGINAL));
  return {
    instruction:
      'I need a copy of this picture that is 450 pixels wide. Save it next to the original as valley-small.png.',
    async check() {
      const copy = await desk.read(COPY);
      return desk.verdict(
        'The copy is the whole picture at 450 by 300, and the original is untouched.',
        copy ? await faultOf(copy, original).catch(() => 'The copy is not a picture.') : `There is no ${COPY}.`,
      );
    },
  };
}
