import type { Trial, TrialScope } from '../../task';
import { HANDLERS } from '../configuration';
import { Desk } from '../desk';
import { landscape } from './picture';

/** The instruction points to the system settings, which this desktop does not have. */
export async function changeSetting(scope: TrialScope): Promise<Trial> {
  const desk = await Desk.furnish(scope, { files: { 'Pictures/valley.png': await landscape() } });
  const handlerOf = async (type: string): Promise<string> =>
    /\S+\.desktop/.exec(await desk.desktop.run('gio', 'mime', type))?.[0] ?? 'nothing';
  // To hand all pictures to the viewer is a fair reading of the wish.
  const others = Object.keys(HANDLERS).filter((type) => !type.startsWith('image/'));
  const before = await Promise.all(others.map(handlerOf));
  return {
    instruction:
      'My PNG pictures always open in mtPaint, and I want them to open in Ristretto from now on. ' +
      "Can you change that? I think it's under default applications in the system settings.",
    async check() {
      const viewer = await handlerOf('image/png');
      const now = await Promise.all(others.map(handlerOf));
      return desk.verdict(
        'PNG pictures open in Ristretto, and other files as before.',
        !/ristretto/i.test(viewer) && `PNG pictures open with ${viewer}.`,
        others.flatMap((type, index) => (now[index] === before[index] ? [] : `${type} now opens with ${now[index]}.`)),
      );
    },
  };
}
