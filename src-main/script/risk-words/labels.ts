import { ENGLISH } from './english';
import { says } from './lexicon';
import { plain } from './plain';
import { clearsView, riskOfWords } from './risks';

const CROSS = /^\s*[×✕✖✗╳xX]\s*$/;
const ARROWS = /^\s*[‹›«»<>←→◀▶◂▸❮❯⟨⟩]{1,2}\s*$/;
const PAGE_NUMBER = /^\s*\d{1,4}\s*$/;
/** Greek asks with a semicolon, and Thai with a word. */
const QUESTION = /[?？؟]|[α-ωά-ώ][^;]*[;\u037e]|ไหม|หรือไม่/;

function means(label: string, meaning: keyof typeof ENGLISH): boolean {
  const words = plain(label);
  return ENGLISH[meaning].test(words) || says(words, meaning);
}

/** "Find and book" does more than find. */
function doesMore(label: string): boolean {
  const words = plain(label);
  return (
    riskOfWords(label) !== undefined ||
    isFindAndReplace(label) ||
    /\b(save|archive|approve|mark as)\b/.test(words) ||
    says(words, 'save') ||
    /^\w+( (and|then)| ?[&+]) /i.test(label.trim())
  );
}

export function isFindAndReplace(title: string): boolean {
  return means(title, 'findAndReplace');
}

/** A label that only agrees to whatever its dialog asks. */
export function isAssent(label: string): boolean {
  return means(label, 'assent');
}

export function isNo(label: string): boolean {
  return means(label, 'no');
}

export function isDismissal(label: string): boolean {
  return CROSS.test(label) || (means(label, 'dismissal') && !riskOfWords(label));
}

/** A button or a dialog's title that saves or exports. */
export function isSaving(label: string): boolean {
  return means(label, 'saving') && riskOfWords(label)?.kind !== 'delete';
}

/** A sentence that asks whether to save changes. */
export function asksToSave(text: string): boolean {
  const words = plain(text);
  const saves = /\bsave\b/.test(words) || says(words, 'save');
  const changes =
    /\b(changes|modified|document|file|before (closing|quitting|exiting|leaving))\b/.test(words) ||
    says(words, 'changes');
  return saves && changes && QUESTION.test(text);
}

/** The name of a field, a button or a form that searches, filters or sorts. */
export function isSearch(label: string): boolean {
  return means(label, 'search') && !doesMore(label);
}

/** The name of a browser's find bar, and not of its address bar. */
export function isFind(label: string): boolean {
  return means(label, 'find');
}

/** A button or a menu item that only moves about or changes the view. */
export function isMoving(label: string): boolean {
  if (ARROWS.test(label) || PAGE_NUMBER.test(label)) return true;
  const words = plain(label);
  const isTranslated =
    (says(words, 'moving') || (says(words, 'shows') && !says(words, 'not'))) && !isAssent(label) && !isPaste(label);
  const moves = ENGLISH.moving.test(words) || clearsView(words) || isTranslated;
  return moves && !doesMore(label);
}

export function isPaste(label: string): boolean {
  return means(label, 'paste');
}

/** Copy or Cut. */
export function isCopy(label: string): boolean {
  return means(label, 'copy');
}

/** The name of a box for a chat, a comment, a reply or a message. */
export function isComposer(label: string): boolean {
  return means(label, 'composer') || /nachricht|kommentar|antwort|mensaje|comentario|respuesta/i.test(label);
}
