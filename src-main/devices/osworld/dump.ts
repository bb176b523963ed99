import { SaxesParser } from 'saxes';
import { z } from 'zod';
import type { Rect } from '../../../src-shared/geometry';

export const dumpNodeSchema = z.object({
  role: z.string(),
  attributes: z.record(z.string(), z.string()),
  text: z.string(),
});

/** A node as the server writes it: AT-SPI's role, and attributes such as `name`, `st:focused` and `cp:size`. */
export interface DumpNode extends z.infer<typeof dumpNodeSchema> {
  children: DumpNode[];
}

/** The applications in the XML of /accessibility. */
export function parseDump(xml: string): DumpNode[] {
  const top: DumpNode = { role: '', attributes: {}, text: '', children: [] };
  const open = [top];
  const parser = new SaxesParser();
  parser.on('opentag', ({ name, attributes }) => {
    const node: DumpNode = { role: name, attributes, text: '', children: [] };
    open.at(-1)?.children.push(node);
    open.push(node);
  });
  parser.on('text', (text) => void ((open.at(-1) ?? top).text += text));
  parser.on('closetag', () => void open.pop());
  parser.write(xml).close();
  return top.children[0]?.children ?? [];
}

/** Empty for a node that is not showing: the server gives it no place. */
export function extentsOf({ attributes }: Pick<DumpNode, 'attributes'>): Rect {
  const numbers = `${attributes['cp:screencoord']} ${attributes['cp:size']}`.match(/-?\d+/g) ?? [];
  const [x = 0, y = 0, width = 0, height = 0] = numbers.map(Number);
  // GTK puts what it has not laid out at the lowest number there is.
  return width > 0 && height > 0 && x > -(2 ** 30) ? { x, y, width, height } : { x: 0, y: 0, width: 0, height: 0 };
}
