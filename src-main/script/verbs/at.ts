import { z } from 'zod';
import { scriptFailure } from '../../../src-shared/failure';
import { contains, toScreen } from '../../../src-shared/geometry';
import { defineVerb } from '../verb';

export default defineVerb({
  name: 'at',
  signature: '(x: number, y: number): Point',
  doc: 'Turns a place in an observation, such as @x,y, into a point of the screen.',
  effects: [],
  args: z.tuple([z.number(), z.number()]),
  async run({ observer, targets }, [x, y]) {
    const projection = await observer.lastProjection();
    const { width, height } = projection.image;
    if (!contains<'image'>({ x: 0, y: 0, width, height }, { x, y }))
      throw scriptFailure('off-screen', `${x},${y} is outside the ${width}x${height} observation.`);
    const point = toScreen(projection, { x, y });
    targets.noteAt([x, y], point);
    return point;
  },
});
