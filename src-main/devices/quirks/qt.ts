import type { Quirks } from './linux';

const MOST_ALIASES = 5000;

export const qt: Quirks = {
  signs: { toolkit: /^qt$/ },
  treeSwitches: { QT_ACCESSIBILITY: '1', QT_LINUX_ACCESSIBILITY_ALWAYS_ON: '1' },
  hidesChanges: true,

  // A tree makes a new object whenever it is asked for a row.
  keyRows(tree, known) {
    const aliases = known && known.size < MOST_ALIASES ? known : new Map<string, string>();
    const counts = new Map<string, number>();
    for (const { name } of tree.children) counts.set(name, (counts.get(name) ?? 0) + 1);
    for (const row of tree.children) {
      // Nothing but its place in the pane tells a row from others of its name.
      const place = counts.get(row.name) === 1 ? '' : `${row.bounds.x - tree.bounds.x},${row.bounds.y - tree.bounds.y}`;
      const key = `${tree.key}#${row.name}#${place}`;
      aliases.set(key, row.key);
      row.key = key;
    }
    return aliases;
  },
};
