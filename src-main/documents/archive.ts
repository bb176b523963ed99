import path from 'node:path';
import { unzipSync } from 'fflate';
import { SaxesParser } from 'saxes';
import { damaged, MAX_UNZIPPED_MB, MB, tooLarge } from './limits';

export type Attributes = Record<string, string | undefined>;

/** Names come without their prefixes, which differ between writers. `parents` runs from the root inwards. */
interface XmlVisitor {
  /** Nothing is told of what lies within these elements. */
  unseen?: ReadonlySet<string>;
  open?(name: string, attributes: Attributes, parents: readonly string[]): void;
  text?(text: string, parents: readonly string[]): void;
  close?(name: string, parents: readonly string[]): void;
}

function withoutPrefix(name: string): string {
  return name.slice(name.indexOf(':') + 1);
}

/** A zip of XML parts, as office documents are. Only the parts that are asked for get unpacked. */
export class Archive {
  /** The names as stored, by their lower case: the format ignores case. */
  private readonly names = new Map<string, string>();

  constructor(private readonly bytes: Uint8Array) {
    let size = 0;
    unzipSync(bytes, {
      filter: ({ name, originalSize }) => {
        this.names.set(name.toLowerCase().replaceAll('\\', '/'), name);
        size += originalSize;
        return false;
      },
    });
    // fflate keeps no more of a part than its stated size, so a false size gains nothing.
    if (size > MAX_UNZIPPED_MB * MB) throw tooLarge(`unpacks to more than ${MAX_UNZIPPED_MB} MB`);
  }

  has(part: string): boolean {
    return this.names.has(part.toLowerCase());
  }

  /** The parts that `part` refers to; for '' those of the package itself. */
  relations(part: string): { id: string; type: string; part: string }[] {
    const { dir, base } = path.posix.parse(part);
    const list = path.posix.join(dir, '_rels', `${base}.rels`);
    const found: { id: string; type: string; part: string }[] = [];
    if (!this.has(list)) return found;
    this.walk(list, {
      open(name, { Id = '', Type = '', Target = '' }) {
        if (name !== 'Relationship') return;
        found.push({ id: Id, type: path.posix.basename(Type), part: path.posix.resolve('/', dir, Target).slice(1) });
      },
    });
    return found;
  }

  /** Walks the parts of one type that `part` refers to, such as its styles. */
  walkRelated(part: string, type: string, visitor: XmlVisitor): void {
    for (const related of this.relations(part)) if (related.type === type) this.walk(related.part, visitor);
  }

  walk(part: string, visitor: XmlVisitor): void {
    const stored = this.names.get(part.toLowerCase());
    const xml =
      stored === undefined ? undefined : unzipSync(this.bytes, { filter: ({ name }) => name === stored })[stored];
    if (!xml) throw damaged(`its part ${part} is missing`);

    const { unseen } = visitor;
    const parents: string[] = [];
    const isSeen = (): boolean => !unseen || !parents.some((name) => unseen.has(name));
    const onText = (text: string): unknown => isSeen() && visitor.text?.(text, parents);
    const parser = new SaxesParser();
    parser.on('opentag', (tag) => {
      const name = withoutPrefix(tag.name);
      const attributes: Attributes = {};
      for (const key in tag.attributes) attributes[withoutPrefix(key)] = tag.attributes[key];
      if (isSeen()) visitor.open?.(name, attributes, parents);
      parents.push(name);
    });
    parser.on('text', onText);
    parser.on('cdata', onText);
    parser.on('closetag', () => {
      const name = parents.pop() ?? '';
      if (isSeen()) visitor.close?.(name, parents);
    });

    const decoder = new TextDecoder(xml[0] === 0xff ? 'utf-16le' : 'utf-8');
    for (let at = 0; at < xml.length; at += MB)
      parser.write(decoder.decode(xml.subarray(at, at + MB), { stream: true }));
    parser.close();
  }
}
