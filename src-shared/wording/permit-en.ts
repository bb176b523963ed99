import type { PermitVocabulary } from './permit-vocabulary';

export const permitEn: PermitVocabulary = {
  making: 'Sizing up the task',
  title: 'Permit',
  may: { read: 'May read', change: 'May change' },
  nothing: 'Nothing',
  nothingElse: 'Only what it may change',
  kinds: {
    app: 'Application',
    site: 'Site',
    folder: 'Folder',
    file: 'File',
    window: 'Window',
    search: 'Search',
    clipboard: 'Clipboard',
  },
  labels: {
    window: (browser) => `A window of ${browser}`,
    search: (browser) => `Web search in ${browser}`,
    clipboard: () => 'Your clipboard',
  },
  home: 'your home folder',
  needs: {
    app: (access, { name }) => (access === 'read' ? `read what ${name} shows` : `change things in ${name}`),
    site: (access, { name }) =>
      name.endsWith(':') ? `open ${name} addresses` : access === 'read' ? `read ${name}` : `change things on ${name}`,
    folder: (access, { name }) => `${access} the files in ${name}`,
    file: (access, { name, folder }) => `${access} the file ${name}${folder ? ` in ${folder}` : ''}`,
    window: (access, { name }) =>
      `${access === 'read' ? 'read' : 'change things in'} this ${name} window, whichever site it shows`,
    search: (_access, { name }) => `search the web from ${name}’s address bar`,
    clipboard: () => 'paste what is on your clipboard',
  },
  all: (needs) => new Intl.ListFormat('en').format(needs),
  perhapsOutside: 'This may be outside the task',
  ask: (needs) => `Let OSCAR ${needs}?`,
  askUntold: (browser, needs) => `OSCAR cannot tell which site ${browser} shows. Let it ${needs}?`,
  titled: (title, ask) => `${title}. ${ask}`,
  holds: 'A yes holds for the rest of this run.',
  holdsForPlace: 'A yes allows the place for the rest of this run, and this step once.',
  refused: (needs, step) =>
    `OSCAR was not allowed to ${needs}, ${step ? `so this step was not done: ${step}` : 'so the run ended there'}.`,
  allow: 'Allow',
  add: { read: 'Add a place that OSCAR may read', change: 'Add a place that OSCAR may change' },
  entry: 'An application, an address or a path',
  addButton: 'Add',
  more: (count) => `${count} more`,
  fewer: 'Show fewer',
};
