import type { Push } from '../../src-shared/bridge';
import { isSuccess, type RunEvent } from '../../src-shared/events';
import { fold, type RunView, startView } from '../../src-shared/view';
import { tell } from './host';
import { NOTHING_INSPECTED, prefersPill, reviewOf } from './inspection';
import { formFor } from './routines';
import { CLEARED, type Overlay, update } from './store';

function begin({ turns, ordered }: Pick<Overlay, 'turns' | 'ordered'>, view: RunView): Partial<Overlay> {
  return {
    ...NOTHING_INSPECTED,
    ...CLEARED,
    screen: 'run',
    turns: [...turns.filter(({ conversationId }) => conversationId === view.conversationId), view],
    live: true,
    ordered: undefined,
    replayed: ordered && { runId: view.runId, order: ordered },
    stopAsked: false,
    small: prefersPill(),
    peeking: false,
    keepPanel: false,
  };
}

function hear(state: Overlay, event: RunEvent): Partial<Overlay> {
  if (event.type === 'run.started') return begin(state, startView(event));
  const last = state.turns.at(-1);
  if (last?.runId !== event.runId) return {};
  const view = fold(last, event);
  const turns = state.turns.with(-1, view);
  switch (event.type) {
    case 'request':
      return { turns, ...NOTHING_INSPECTED, screen: 'run', palette: undefined };
    case 'request.closed':
    case 'resumed':
      return { turns, editing: undefined, peeking: false, enlarged: false };
    case 'run.ended':
      // Whoever has taken over keeps the view that they are typing in.
      return {
        turns,
        live: false,
        ...reviewOf(view),
        ...(view.routine && isSuccess(event.outcome) && state.form && { form: { ...state.form, values: {} } }),
        ...(state.screen === 'device' && last.paused !== 'take-over' && { screen: 'run', palette: undefined }),
      };
    default:
      return { turns };
  }
}

function apply(state: Overlay, push: Push): Partial<Overlay> {
  switch (push.type) {
    case 'status': {
      const { settings, problems } = push.status;
      // Settings that cannot be read look like a newcomer's, and it is the bar that says what is wrong with them.
      const isUnreadable = problems.some(({ code }) => code === 'damaged-file' || code === 'newer-format');
      const firstRun = !state.status && !state.live && !settings.welcomed && !isUnreadable;
      return { status: push.status, screen: firstRun ? 'welcome' : state.screen };
    }
    case 'window':
      return { room: push.room, hasKeyboard: push.hasKeyboard };
    case 'event':
      return hear(state, push.event);
    case 'run':
      return {
        ...begin({ ordered: state.ordered, turns: [] }, push.view),
        ...(push.view.ending && { live: false, ...reviewOf(push.view) }),
      };
    case 'opened':
      return { screen: push.screen ?? state.screen, opened: state.opened + 1, peeking: true };
    case 'routine':
      return { ...formFor(state, push.address), ...CLEARED };
    case 'background':
      return { isBackgroundOpen: push.isOpen };
    case 'subject':
      return { subject: push.subject };
    case 'problem':
      return { problem: push.problem };
    case 'asked': {
      const { view, ...asked } = push.question ?? {};
      return { asked, screen: 'run', turns: view ? [view] : [], live: !!view, reply: '', problem: undefined };
    }
    case 'asked-in-sight':
      return { asked: { ...state.asked, isInSight: true } };
    case 'approve-key':
      return { approveKeys: state.approveKeys + 1 };
    case 'in-the-way':
      // A supervised run needs the panel again at its next step.
      return state.keepPanel || state.turns.at(-1)?.mode === 'supervised' ? {} : { small: true };
  }
}

export function listenToHost(): void {
  window.oscar.listen((push) => update((state) => apply(state, push)));
  tell('ready');
}
