import type { Accessible } from './accessible';
import type { Budget } from './peer';

const DEEPEST = 4;

/** Writer's document holds only what is in view. Each paragraph knows the one before and after it, though. */
export async function isTextDocument(budget: Budget, object: Accessible): Promise<boolean> {
  return object.app.toolkit === 'libreoffice' && (await object.role(budget)) === 'document-text';
}

/** The paragraphs in view, those in tables too. Headers and footers are no part of the flow. */
async function paragraphsIn(budget: Budget, holder: Accessible, depth = DEEPEST): Promise<Accessible[]> {
  const within = async (child: Accessible): Promise<Accessible[]> => {
    const role = await child.role(budget);
    if (role === 'paragraph' || role === 'heading') return [child];
    return depth > 0 && role.startsWith('table') ? paragraphsIn(budget, child, depth - 1) : [];
  };
  holder.forget('children');
  return (await Promise.all((await holder.children(budget)).map(within))).flat();
}

/** Up to `most` paragraphs on either side of those in view. Nothing if there is none in view to start from. */
export async function paragraphsBeyond(
  budget: Budget,
  document: Accessible,
  most = Infinity,
): Promise<{ before: Accessible[]; after: Accessible[] } | undefined> {
  const inView = await paragraphsIn(budget, document);
  const met = new Set(inView);
  const follow = async (from: Accessible | undefined, way: 'flowsFrom' | 'flowsTo'): Promise<Accessible[]> => {
    const found: Accessible[] = [];
    for (let at = from; at && found.length < most;) {
      at.forget();
      [at] = await at.related(budget, way);
      if (!at || met.has(at)) break;
      met.add(at);
      found.push(at);
    }
    return found;
  };
  const [before, after] = await Promise.all([follow(inView[0], 'flowsFrom'), follow(inView.at(-1), 'flowsTo')]);
  return inView.length > 0 ? { before: before.reverse(), after } : undefined;
}
