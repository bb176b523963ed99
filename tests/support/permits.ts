export interface Entries {
  read?: string[];
  change?: string[];
}

/** What a scripted model answers to the permit call, given its text. `none` is a reply without a call. */
export type ScriptedPermit = Entries | 'none' | ((asked: string) => Entries | 'none');

const NAMED =
  /(?<=")[^"\n]+\.\w{3,4}(?=")|https?:\/\/[^\s"']*[^\s"'.,]|(?<![\w/:])~?\/[^\s"']*[^\s"'.,]|(?<![\w/.@-])[\w-]+\.(csv|txt|xlsx|ods|odt|docx|pdf|png|jpg)\b(?!\.\w)/g;

/**
 * Without one that is scripted, the permit has all that is open or installed, and the addresses and files that the user
 * names. Where the planner's first reply `isAnswer`, they are only to be read.
 */
export function permitFor(asked: string, scripted: ScriptedPermit | undefined, isAnswer = false): Entries | 'none' {
  if (scripted) return typeof scripted === 'function' ? scripted(asked) : scripted;
  const part = (title: string) => new RegExp(`^# ${title}\\n([^]*?)(\\n\\n# |$(?![^]))`, 'm').exec(asked)?.[1] ?? '';
  const open = [...part('Open').matchAll(/^- (.*?)(, (a|in the) browser.*?)?( \(in front\))?$/gm)].map(
    (line) => line[1] ?? '',
  );
  const installed = part('Installed')
    .split(', ')
    .filter((name) => name && !/chrom|firefox|browser|…/i.test(name));
  const words = ['What the person asked earlier', 'The task', 'What they have said since'].map(part).join('\n');
  const all = [...open, ...installed, ...(words.match(NAMED) ?? [])];
  return isAnswer ? { read: all, change: [] } : { read: [], change: all };
}

/** Whether a scripted reply, in any server's form, is a call of `answer`. */
export function isAnswer(reply: unknown): boolean {
  return /"name":"answer"/.test(JSON.stringify(reply) ?? '');
}
