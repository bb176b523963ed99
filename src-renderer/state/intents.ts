import type { Mode } from '../../src-shared/action';
import { MAX_ATTACHMENTS } from '../../src-shared/bridge';
import type { Command } from '../../src-shared/commands';
import { DESKTOP } from '../../src-shared/devices';
import { type Answer, MAX_MESSAGE_LENGTH } from '../../src-shared/requests';
import type { Settings } from '../../src-shared/settings';
import { currentDevice, watch } from './devices';
import { ask, tell } from './host';
import { NOTHING_INSPECTED, preferPill, reviewOf } from './inspection';
import { CLEARED, liveRunOf, type Overlay, overlay, phrasesOf, type Section, statusOf, update } from './store';

export function showProblem([message, remedy]: [string, string]): false {
  update({ problem: { message, remedy } });
  return false;
}

function sendable(text: string): boolean {
  const { failures } = phrasesOf(overlay());
  return text.length > MAX_MESSAGE_LENGTH ? showProblem(failures.tooLong(MAX_MESSAGE_LENGTH)) : text.trim() !== '';
}

export function show(screen: Overlay['screen'], section?: Section): void {
  update((state) => ({ ...CLEARED, screen, section: section ?? state.section, enlarged: false }));
}

/** From the history or the settings: to the live run, or else to the bar. */
export const goBack = (): void => show(overlay().live ? 'run' : 'bar');

export function hide(): void {
  tell('dismiss');
  if (overlay().screen !== 'welcome') goBack();
}

export const command = (sent: Command): void => tell('command', sent);
export const resume = (runId: string): void => tell('resume', runId);
export const changeSettings = (change: Partial<Settings>): void => tell('changeSettings', change);

/** True once the run has started. Until then the text and the files stay where they are. */
export async function start(instruction: string, follows?: string, files = overlay().attachments): Promise<boolean> {
  if (!sendable(instruction)) return false;
  const device = follows === undefined ? undefined : currentDevice(overlay());
  const started = await ask('start', { instruction, attachments: files, follows, device });
  if (started) update({ attachments: [] });
  return started !== undefined;
}

export async function sendDraft(): Promise<void> {
  if (await start(overlay().draft)) update({ draft: '' });
}

/** A follow-up, an answer, a correction or a steer, whichever fits the moment. */
export async function sendReply(): Promise<void> {
  const { reply: text, live, turns } = overlay();
  const last = turns.at(-1);
  if (!live) {
    if (await start(text, last?.runId)) update({ reply: '' });
    return;
  }
  if (!sendable(text)) return;
  const kind = last?.request?.request.kind;
  if (kind === 'question' || kind === 'loop') answer({ kind: 'reply', text });
  else if (kind && kind !== 'limit') answer({ kind: 'decline', message: text });
  else command({ type: 'steer', text });
  update({ reply: '' });
}

export function answer(given: Answer): void {
  const requestId = liveRunOf(overlay())?.request?.requestId;
  if (requestId !== undefined) command({ type: 'answer', requestId, answer: given });
}

export function stop(): void {
  update({ stopAsked: true });
  command({ type: 'stop' });
}

export function takeOver(): void {
  command({ type: 'take-over' });
  const device = currentDevice(overlay());
  if (device === DESKTOP) update({ small: true, peeking: false });
  else watch(device);
  tell(device === DESKTOP ? 'dismiss' : 'takeKeyboard');
}

export function setMode(mode: Mode): void {
  if (overlay().live) command({ type: 'set-mode', mode });
  else changeSettings({ mode });
}

export function setSmall(small: boolean): void {
  preferPill(small);
  update({ small, peeking: false, keepPanel: !small });
  if (small) tell('dismiss');
}

export const stopEditing = (): void => update({ editing: undefined });

export function editPlan(): void {
  tell('takeKeyboard');
  update({ editing: { kind: 'plan' }, peeking: true });
}

export function attach(paths: string[]): void {
  const state = overlay();
  const { failures } = phrasesOf(state);
  const attachments = [...new Set([...state.attachments, ...paths])];
  if (state.live) showProblem(failures.filesDuringRun);
  else if (attachments.length > MAX_ATTACHMENTS) showProblem(failures.tooManyFiles(MAX_ATTACHMENTS));
  else update({ attachments, screen: state.screen === 'run' ? 'run' : 'bar', opened: state.opened + 1 });
}

export async function chooseFiles(take = attach): Promise<void> {
  take((await ask('chooseFiles'))?.value ?? []);
}

export async function reopen(runId: string): Promise<void> {
  const turns = (await ask('readConversation', runId))?.value;
  const last = turns?.at(-1);
  if (!last || overlay().live) return;
  update({ turns, ...reviewOf(last) });
  show('run');
}

export function review(runId: string | undefined): void {
  update({ ...NOTHING_INSPECTED, reviewing: runId });
}

export async function exportRun(runId: string): Promise<void> {
  const path = (await ask('exportRun', runId))?.value;
  if (path) update((state) => ({ note: phrasesOf(state).run.exported(path) }));
}

export function saveInstruction(text: string): void {
  const { savedInstructions } = statusOf(overlay()).settings;
  if (savedInstructions.some((saved) => saved.text === text)) return;
  changeSettings({ savedInstructions: [...savedInstructions, { text }] });
}

export async function deleteTurn(runId: string): Promise<void> {
  if (!(await ask('deleteRun', runId))) return;
  const turns = overlay().turns.filter((turn) => turn.runId !== runId);
  update({ ...NOTHING_INSPECTED, turns, screen: turns.length > 0 ? 'run' : 'bar' });
}
