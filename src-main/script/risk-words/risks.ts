import type { Risk } from '../../../src-shared/action';
import { CONSEQUENCES, holds, type Kind, kindOfCommand, KINDS, withoutHarmless } from './english';
import { marked, type Meaning, says } from './lexicon';
import { plain } from './plain';

const AMOUNT = /(^| )((usd|eur|gbp|chf|us|r) )?\d[\d ]*(usd|eur|gbp|chf|kr|zł|kč|ft|lei|tl|руб|грн|円|元|원)?(?= |$)/g;
/** Chinese, Japanese and Korean. */
const NOUN_LAST = /^[\u3040-\ud7af ]+$/;
/** Hebrew, Arabic, Thai, and letters that only Vietnamese has. */
const NOUN_FIRST = /[\u05d0-\u06ff\u0e00-\u0e7f\u1ea0-\u1ef9]/;
/** A deleting command with more words than this is taken for a headline. */
const MAX_COMMAND_WORDS = 6;
const MAX_COMMAND_LENGTH = 48;

/** Stems in German, French, Spanish and Chinese, for sentences of shops and banks, which the catalogues lack. */
const KEPT = {
  pay: /abgebucht|debitee?s?\b|se (le |te )?cobrara|扣款|扣费/,
  overwrite: /uberschrieben|ersetzt|ecrasee?s?\b|remplacee?s?\b|sobrescrit|reemplazad|(sobrescribir|reemplazar)an?\b/,
  delete:
    /geloscht|entfernt|ruckgangig gemacht|unwiderruflich|suppression|supprimee?s?\b|eliminad|borrad[oa]s?\b|(eliminar|borrar)an?\b|no se puede deshacer|无法撤销|不可恢复|無法復原/,
  send: /(wird|werden) .*gesendet|ser(a|ont) envoye|se enviara/,
};
const SAID = {
  pay: [],
  overwrite: ['beReplaced', 'exists'],
  delete: ['beDeleted', 'irreversible'],
  send: ['beSent'],
} as const;

/** A verb of clearing and this part, with at most an article between them. */
function clears(words: string, part: Meaning): boolean {
  if (!says(words, part)) return false;
  const shape = marked(marked(marked(words, part, '@'), 'clear', '!'), 'all', '');
  return /^(! (([a-z]{1,2}|les|los|gli) )?@|(([a-z]{1,2}|die|den) )?@ (\S )?!)$/.test(shape);
}

/** As "Filter entfernen" does. */
export function clearsView(words: string): boolean {
  return says(words, 'clearsView') || clears(words, 'viewPart');
}

/** "Nicht senden" and "购买记录" hold a risky word, and do nothing. */
function onlyMentions(label: string, words: string, kind: Kind): boolean {
  const shape = marked(words, kind, '!');
  // With a comma it is an answer: "No, eliminar".
  if (/^(~ !|! ~)$/.test(marked(shape, 'not', '~')) && !/[,，、]/.test(label)) return true;
  if (kind === 'delete' || kind === 'overwrite') return false;
  // Elsewhere a noun beside a verb is its object, as in "Liste kaufen".
  const named = marked(shape, 'about', '@');
  if (NOUN_LAST.test(words)) return /^! (\S )?@$/.test(named);
  return kind === 'pay' && (/^@ d[aeio] !$/.test(named) || (NOUN_FIRST.test(words) && named === '@ !'));
}

/** The label's plain words, without the phrases that are known to do nothing. */
function telling(label: string): string {
  const words = withoutHarmless(plain(label));
  if (clearsView(words) || clears(words, 'formatting')) return '';
  return marked(marked(words, 'findAndReplace', '-'), 'harmless', '-');
}

function withoutAmount(words: string): string {
  return words.replace(AMOUNT, '').trim();
}

function kindOf(label: string): Kind | undefined {
  const words = telling(label);
  const bare = withoutAmount(words);
  return KINDS.find(
    (one) =>
      holds(words, one) ||
      ((says(bare, one) || says(bare, `${one}Command`)) && !onlyMentions(label, bare, one)) ||
      (one === 'delete' && (says(words, 'bin') || says(words, 'unsaved'))),
  );
}

/** Of a button or a menu item, whose label says what it does. */
export function riskOfWords(label: string): Risk | undefined {
  // What marks a mnemonic in "De_lete" stands between words in "delete_account" and "Save&Send".
  const isJoined = /^[a-z]{3,}[_&][a-z]{3,}$/i.test(label);
  const kind = kindOf(label) ?? (isJoined ? kindOf(label.replace(/[_&]/, ' ')) : undefined);
  return kind && { kind, because: label };
}

/** Of a link or a list item, which usually only leads somewhere: the label must be a command and no more. */
export function riskOfCommand(label: string): Risk | undefined {
  const risk = riskOfWords(label);
  if (!risk || /[?？؟]/.test(label)) return undefined;
  const words = withoutAmount(plain(label));
  if (words.split(' ').length > MAX_COMMAND_WORDS || words.length > MAX_COMMAND_LENGTH) return undefined;
  const isCommand = kindOfCommand(words) !== undefined || KINDS.some((kind) => says(words, `${kind}Command`));
  const deletesSomething = says(words, 'deletesSomething') && !says(words, 'how');
  return isCommand || deletesSomething ? risk : undefined;
}

/** Of agreeing to a dialog's sentence. */
export function riskOfQuestion(text: string): Risk | undefined {
  const risk = riskOfWords(text);
  if (risk) return risk;
  const words = marked(plain(text), 'findAndReplace', '-');
  const kind = (['pay', 'overwrite', 'delete', 'send'] as const).find(
    (one) =>
      CONSEQUENCES[one].test(words) || KEPT[one].test(words) || SAID[one].some((meaning) => says(words, meaning)),
  );
  return kind && { kind, because: text };
}
