import type { Risk } from '../../../src-shared/action';

// These match plain words, where "don't" is "don t". The generator also sorts the catalogues' labels by them.

export type Kind = Extract<Risk['kind'], 'pay' | 'delete' | 'overwrite' | 'install' | 'send'>;

/** A label that holds words of several kinds is of the first. */
export const KINDS: readonly Kind[] = ['pay', 'delete', 'overwrite', 'install', 'send'];

const DELETING = 'delete|remove|erase|discard|destroy|wipe|purge|shred|uninstall|expunge';
const COMMANDS: Record<Kind, string> = {
  pay: 'pay|buy|purchase|checkout|check out|(place|confirm|complete|submit) (your |my |the )?(order|payment|purchase)|order now|make (a )?payment|book now|subscribe|donate|transfer|withdraw',
  delete: `${DELETING}|move to (the )?(recycle )?(bin|trash)|empty (the )?(recycle )?(bin|trash)|format (disk|drive)|clear (all|(\\w+ )?(data|history))|close (my |your )?account|(don t|do not) save|without saving|factory reset`,
  overwrite: 'overwrite|replace',
  install: 'install|add extension|add to (chrome|firefox)',
  send: 'send|resend|submit|post|publish|share|upload|reply all|tweet',
};
const ANYWHERE = KINDS.map((kind) => ({
  kind,
  pattern: new RegExp(`(^| )(${COMMANDS[kind]}${kind === 'delete' ? '|trash|wastebasket' : ''})( |$)`),
}));
const WHOLE = KINDS.map((kind) => ({
  kind,
  pattern: new RegExp(`^(${COMMANDS[kind]})( it)?( now| all| permanently| forever| anyway)?$`),
}));
const DELETES_SOMETHING = new RegExp(`^(permanently )?(${DELETING}) `);

const ABOUT = 'settings?|options|preferences|status|dates?';
const VIEW = '(all |the |this )?(search )?(filters?|search(es)?|formatting|sorting|highlights?)';
const HARMLESS = new RegExp(
  [
    '(find|search) (and )?replace',
    `\\b(pay|purchase|checkout|transfer|share|post|upload|install) (${ABOUT}|history|prices?|methods?|details|logs?|limits?|queue|progress|summary|types?|overview)\\b`,
    '\\b(pay|purchase|checkout|transfer) (lists?|reports?|orders|slips?|stubs?|periods?|rates?|scales?|fees|records)\\b',
    `\\b(send|publish) (${ABOUT})$`,
    '\\be post\\b|\\bpost ?(code|office)|\\bsend (to back|backward)|\\bmarket share',

    `\\b(remove|clear) ${VIEW}$`,
    `^(don t|do not|cancel|never) (${DELETING}|send|replace|overwrite|upload|install|share|pay|buy|submit|publish|post)$`,
  ].join('|'),
  'g',
);

/** The words without the phrases that hold a risky word and mean no such thing, refusals among them. */
export function withoutHarmless(words: string): string {
  return words.replace(HARMLESS, '-');
}

export function holds(words: string, kind: Kind): boolean {
  return ANYWHERE.some((one) => one.kind === kind && one.pattern.test(words));
}

export function kindOfCommand(words: string): Kind | undefined {
  return DELETES_SOMETHING.test(words) ? 'delete' : WHOLE.find(({ pattern }) => pattern.test(words))?.kind;
}

/** How a dialog says what its OK will do, beyond the words that a button would carry. */
export const CONSEQUENCES = {
  pay: /be charged/,
  overwrite: /overwritten|be replaced|already exists/,
  delete:
    /\bdeleted|deletion|deleting|be (permanently )?(removed|erased)|(cannot|can t|can not) be undone|irreversible/,
  send: /be (sent|published)/,
};

const LISTED = '(all |the )?(filters?|search|sorting|sort)';

export const ENGLISH = {
  assent: /^(ok|okay|yes|confirm|continue|proceed|apply|accept|agree|i agree)( |$)/,
  no: /^no$/,
  dismissal: /^(cancel|close|no|no thanks|back|go back|not now|later|maybe later|remind me later|dismiss)$/,
  findAndReplace: /(find|search) (and )?replace/,
  saving: /^(save|export)( |$)/,
  search:
    /^(search|find|filters?|sort)( |$)|^(quick|advanced|site|global|web|product|full text) (search|find|filter)( (box|field|bar|form))?$/,
  find: /^find( (in|on) (this )?page)?$/,
  moving: new RegExp(
    [
      '^(show|view|sort by|filter by|search|find|zoom|go to)( |$)',
      `^(apply|clear|remove|reset) ${LISTED}$`,
      '^(next|previous|prev|first|last)( (page|tab|results?))?$',
      '^(go )?(back|forward|home)$',
      '^(reload|refresh)( (this )?page)?$',
      '^((load|see|read|learn) )?more( (results|options|actions|details|info))?$',
      '^(expand|collapse|select|see) all$',
      '^((main|open) )?menu$',
      '^(filters?|sort|sort (ascending|descending)|details|expand|collapse|copy|new tab|page \\d+)$',
      '^(file|edit|tools|window|help|bookmarks|history)$',
    ].join('|'),
  ),
  paste: /^paste( |$)/,
  copy: /^(copy|cut)( |$)/,
  composer: /message|chat|reply|comment/,
} satisfies Record<string, RegExp>;
