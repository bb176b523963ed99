import type { ReactNode } from 'react';
import type { Message, RunView } from '../../src-shared/view';
import { Icon } from '../parts/icon';
import { fileName } from '../parts/notices';
import { usePhrases } from '../state/store';

export function Instruction({ view, brief }: { view: RunView; brief?: boolean }): ReactNode {
  const { run } = usePhrases();
  return (
    <div className="bubble">
      <p className={brief ? 'two-lines' : 'prose'}>{view.instruction}</p>
      {view.resumes && <p className="tag quiet">{run.resumed}</p>}
      {view.attachments.length > 0 && (
        <p className="tag quiet">
          <Icon name="clip" />
          <span className="one-line">{view.attachments.map(fileName).join(', ')}</span>
        </p>
      )}
    </div>
  );
}

/** What was said during the run, questions and their answers included, less what the summary repeats. */
function messagesOf({ messages, exchanges, ending }: RunView): Message[] {
  const asked = exchanges.flatMap(({ request, answer, at }): Message[] => {
    const said = answer?.kind === 'reply' ? answer.text : answer?.kind === 'decline' ? answer.message : undefined;
    const echoed = messages.some(({ from, text }) => from === 'person' && text === said);
    return [
      ...(request.kind === 'question' ? [{ from: 'model' as const, text: request.text, at }] : []),
      ...(said && !echoed ? [{ from: 'person' as const, text: said, at }] : []),
    ];
  });
  return [...messages, ...asked]
    .filter(({ text }) => text.trim() !== ending?.summary.trim())
    .sort((a, b) => a.at - b.at);
}

const CLASSES = { person: 'bubble prose', model: 'prose', notice: 'prose quiet' };

/** Where the transcript is out of sight: what came of something that the person has just done, such as adding a place. */
export function LatestNotice({ view: { messages, request } }: { view: RunView }): ReactNode {
  const last = messages.at(-1);
  return last?.from === 'notice' && last.at > (request?.at ?? 0) && <p className={CLASSES.notice}>{last.text}</p>;
}

export function Transcript({ view }: { view: RunView }): ReactNode {
  const { run } = usePhrases();
  const reasoning = view.call?.reasoning || view.reasoning;
  return (
    <>
      {messagesOf(view).map(({ from, text }, index) => (
        <p key={index} className={CLASSES[from]}>
          {text}
        </p>
      ))}
      {view.call?.retry && <p className="quiet">{view.call.retry.reason}</p>}
      {view.call?.reply && <p className="prose">{view.call.reply}</p>}
      {reasoning && (
        <details>
          <summary>{run.reasoning}</summary>
          <p className="prose quiet">{reasoning}</p>
        </details>
      )}
    </>
  );
}
