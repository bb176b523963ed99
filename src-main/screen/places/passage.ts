import { coverageOf, gapsOf, type Passage } from '../../ports/coverage';
import { type Control, descendants, pageOf } from '../control';
import type { Sight } from '../sight';
import { Outside } from './outside';

const LEFT_OUT = '[A part that is outside the permit is left out.]';

/** All the text of a control. A browser gives it with that of every frame and tab inside, so those are taken out. */
export async function passageOf(sight: Sight, control: Control, signal: AbortSignal): Promise<Passage> {
  const { places, device } = sight;
  const { app, id } = control.window;
  const read = (key: string): Promise<Passage> => device.trees.passage(key, signal);
  const mayWithhold = places.apps.isBrowser(app) || places.choosers?.of(control.window);
  if (!places.permit || !mayWithhold || control.states.includes('editable')) return read(control.key);
  const view = await sight.allOf(id, signal);
  const outside = view ? undefined : (await sight.stack()).find((window) => window.id === id)?.outside;
  if (outside) throw new Outside(outside, app);

  const without = async (one: Control): Promise<Passage> => {
    const own = view?.withheld?.get(one.key);
    if (own) return { text: own.place ? LEFT_OUT : one.name, coverage: coverageOf([]) };
    const inside = descendants(one).flatMap(({ key }) => view?.withheld?.get(key) ?? []);
    if (inside.length > 0 && one.role !== 'document' && !pageOf(one)) {
      const parts = await Promise.all(one.children.map(without));
      const text = parts.flatMap((part) => part.text || []).join('\n');
      return { text, coverage: coverageOf(parts.flatMap(({ coverage }) => gapsOf(coverage))) };
    }
    const passage = await read(one.key);
    for (const { node, place } of inside) {
      const { text } = await read(node.key);
      if (text.trim() === '') continue;
      if (!passage.text.includes(text.trim()) && place) throw new Outside(place, app);
      passage.text = passage.text.replaceAll(text.trim(), LEFT_OUT);
    }
    return passage;
  };
  return without(view?.controls.find(({ key }) => key === control.key) ?? control);
}
