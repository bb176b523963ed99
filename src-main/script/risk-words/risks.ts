import type { Risk } from '../../../src-shared/action';
import { CONSEQUENCES, holds, type Kind, kindOfCommand, KINDS, withoutHarmless } from './english';
import { marked, says } from './lexicon';
import { plain } from './plain';

const AMOUNT = /(^| )((usd|eur|gbp|chf|us|r) )?\d[\d ]*(usd|eur|gbp|chf|kr|zł|kč|ft|lei|tl|руб|грн|円|元|원)?(?= |$)/g;
/** A deleting command with more words than this is taken for a headline. */
const MAX_COMMAND_WORDS = 6;
const MAX_COMMAND_LENGTH = 48;

/** "Filter entfernen": a verb of clearing and a part of the view, with at most an article between them. */
export function clearsView(words: string): boolean {
  if (says(words, 'clearsView')) return true;
  const shape = marked(marked(marked(words, 'viewPart', '@'), 'clear', '!'), 'all', '');
  return /^(! (([a-z]{1,2}|les|los|gli) )?@|(([a-z]{1,2}|die|den) )?@ (\S )?!)$/.test(shape);
}

/** "Nicht senden" and "购买记录" hold a risky word, and do nothing. */
function onlyMentions(words: string, kind: Kind): boolean {
  const shape = marked(words, kind, '!');
  if (/^(~ !|! ~)$/.test(marked(shape, 'not', '~')) && !says(words, 'unsaved')) return true;
  if (kind === 'delete' || kind === 'overwrite') return false;
  // Elsewhere a noun after a verb is its object.
  const qualifies = /^[\u3040-\ud7af ]+$/.test(words) ? /^! (\S )?@$/ : kind === 'pay' ? /^@ (\S+ )?!$/ : undefined;
  return qualifies?.test(marked(shape, 'about', '@')) ?? false;
}

/** The label's plain words, without the phrases that are known to do nothing. */
function telling(label: string): string {
  const words = withoutHarmless(plain(label));
  return clearsView(words) ? '' : marked(marked(words, 'findAndReplace', '-'), 'harmless', '-');
}

function withoutAmount(words: string): string {
  return words.replace(AMOUNT, '').trim();
}

/** Of a button or a menu item, whose label says what it does. */
export function riskOfWords(label: string): Risk | undefined {
  const words = telling(label);
  const bare = withoutAmount(words);
  const kind = KINDS.find(
    (one) =>
      holds(words, one) ||
      ((says(bare, one) || says(bare, `${one}Command`)) && !onlyMentions(bare, one)) ||
      (one === 'delete' && (says(words, 'bin') || says(words, 'unsaved'))),
  );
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
  const words = plain(text);
  const kind = (['pay', 'overwrite', 'delete', 'send'] as const).find(
    (one) => CONSEQUENCES[one]?.test(words) || says(words, `${one}Question`) || KEPT[one].test(words),
  );
  return kind && { kind, because: text };
}

/** Stems in German, French, Spanish and Chinese, for sentences of shops and banks, which the catalogues lack. */
const KEPT = {
  pay: /abgebucht|debitee?s?\b|se (le |te )?cobrara|扣款|扣费/,
  overwrite: /uberschrieben|ersetzt|ecrasee?s?\b|remplacee?s?\b|sobrescrit|reemplazad|(sobrescribir|reemplazar)an?\b/,
  delete:
    /geloscht|entfernt|ruckgangig gemacht|unwiderruflich|suppression|supprimee?s?\b|eliminad|borrad[oa]s?\b|(eliminar|borrar)an?\b|no se puede deshacer|无法撤销|不可恢复|無法復原/,
  send: /(wird|werden) .*gesendet|ser(a|ont) envoye|se enviara/,
};
