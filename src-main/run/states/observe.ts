import { quote } from '../../screen/control';
import type { Sight } from '../../screen/sight';
import { isScripted, observe, type RunContext } from '../context';
import type { TriggerOf } from '../machine';
import type { Intervention } from '../supervision';

const PREVIEW = { files: 3, characters: 600 };

export async function observeState(context: RunContext): Promise<TriggerOf<'Observe'>> {
  const { supervision, situation, sight } = context;
  for (const intervention of supervision.takeInterventions()) takeIn(context, intervention);
  await supervision.safePoint();
  await observe(context);
  if (isScripted(context)) return 'grounded';
  situation.installed ??= await installedNames(sight);
  situation.previews ??= await previewsOf(context);
  return 'grounded';
}

/** Code for a file can be written only by one who knows its columns, and asking would cost a call. */
async function previewsOf({ order, scripts, supervision }: RunContext): Promise<string[]> {
  const files = (order.attachments ?? []).filter((file) => /\.(csv|tsv|txt|xlsx|ods)$/i.test(file));
  const previews: string[] = [];
  for (const file of files.slice(0, PREVIEW.files)) {
    const name = JSON.stringify(file);
    const { value } = await scripts.inspect(
      `files.read(${name}).slice(0, ${PREVIEW.characters + 1})`,
      true,
      supervision.signal,
    );
    if (typeof value === 'string') previews.push(`${name} begins ${quote(value, PREVIEW.characters)}`);
  }
  return previews;
}

async function installedNames({ device, blocklist }: Sight): Promise<string[]> {
  const allowed = (await device.apps.list()).filter(({ name, aliases }) => !blocklist.hasName(name, ...aliases));
  return [...new Set(allowed.map(({ name }) => name))].sort();
}

function takeIn({ tasks, history, situation, gate, replay }: RunContext, intervention: Intervention): void {
  replay?.intervened(intervention);
  situation.heldFinished = situation.checksFirst = false;
  situation.badReplies = 0;
  gate.loops.reset();
  gate.forgetSubtasks();
  // The user may have mended what no screen shows, or may simply want it tried again.
  for (const failure of history.failures) failure.futileOn = undefined;
  tasks.unconfirmAll();
  if (intervention.kind === 'edit') {
    const written = intervention.subtasks.filter(({ goal }) => !tasks.all.some((old) => old.goal === goal));
    tasks.apply(tasks.editing(intervention.subtasks));
    situation.failure = undefined;
    const goals = intervention.subtasks.map(({ goal }) => JSON.stringify(goal)).join(', ');
    history.noteWords(
      written.map(({ goal }) => goal).join('\n'),
      `(They changed what remains of the plan, which overrides the instruction. It is now: ${goals || 'nothing'}.)`,
    );
    situation.news.push(
      'The user edited the plan. Use act to give each subtask its code, or to confirm the code that it has.',
    );
    return;
  }
  situation.mayPlanAnew = true;
  if (intervention.kind === 'handed-back') {
    situation.failure = undefined;
    situation.news.push('The user took over by hand and has now handed back. See what they did before you go on.');
  } else {
    if (intervention.kind === 'declined') situation.news.push(`The user declined ${intervention.what}.`);
    history.noteWords(intervention.text);
  }
}
