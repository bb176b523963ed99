import type { Refusal } from '../faults';

/**
 * A way in which a server departs from OpenAI's. None of them says so beforehand, so each is learnt from a refusal.
 *
 * - `one-picture`: only the latest picture is sent.
 * - `no-usage`: token counts are not asked for.
 * - `own-reasoning`: a reply's reasoning is sent back with it.
 * - `alternation`: a word from the assistant stands between a tool's result and the user.
 * - `written-tools`: tools are described in the prompt, and calls and results travel as text.
 */
export type Quirk = 'one-picture' | 'no-usage' | 'own-reasoning' | 'alternation' | 'written-tools';

const ROLE_ORDER = /unexpected role|roles must alternate|expected last role/i;

/** In the order in which they are tried. */
const LESSONS: readonly { quirk: Quirk; sign: RegExp; reason: string }[] = [
  {
    quirk: 'one-picture',
    sign: /at most [1-9]\d* image|(only|up to|more than|maximum of) (supports? )?(one|a single|[1-9]\d*) image|too many images|multiple images/i,
    reason: 'The server limits the number of pictures, so it gets only the latest.',
  },
  { quirk: 'no-usage', sign: /stream_options|include_usage/, reason: 'The server does not count tokens on request.' },
  { quirk: 'own-reasoning', sign: /reasoning_content/, reason: 'The server wants its reasoning sent back.' },
  { quirk: 'alternation', sign: ROLE_ORDER, reason: 'The server wants the roles to alternate.' },
  { quirk: 'written-tools', sign: ROLE_ORDER, reason: 'The server has no role for tools, so calls travel as text.' },
  {
    quirk: 'written-tools',
    sign: /(not|n't) support (tool|function)|enable-auto-tool-choice|tools param requires|that support tool use|(tools?|function)( calling| use)? (is|are) not (supported|enabled)/i,
    reason: 'The server takes no tools, so they are described in the prompt.',
  },
];

/** Adds the quirk that this refusal shows, and says what will change. Nothing when it shows no new one. */
export function learn(quirks: Set<Quirk>, { words, headers }: Refusal): string | undefined {
  if (headers.get('content-type')?.includes('html')) return undefined;
  const lesson = LESSONS.find(({ quirk, sign }) => !quirks.has(quirk) && sign.test(words));
  if (lesson) quirks.add(lesson.quirk);
  return lesson?.reason;
}
