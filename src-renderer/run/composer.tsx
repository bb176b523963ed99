import type { ReactNode } from 'react';
import type { RunView } from '../../src-shared/view';
import { IconButton, Keys } from '../parts/controls';
import { ModeButton, PaletteButton } from '../parts/footer-buttons';
import { MessageBox } from '../parts/message-box';
import { Attachments } from '../parts/notices';
import { tell } from '../state/host';
import { chooseFiles, sendReply } from '../state/intents';
import { pauseOffer } from '../state/offers';
import { overlay, update, useOverlay, usePhrases, useStatus } from '../state/store';
import { Spending } from './run-header';

/** The one global key that matters most while the keyboard is elsewhere. */
export function KeyHint({ view }: { view: RunView }): ReactNode {
  const { run, commands } = usePhrases();
  const { hotkeys } = useStatus().settings;
  const unasked = view.paused
    ? { label: pauseOffer(overlay(), view).label, chord: hotkeys.pause }
    : { label: commands.stop, chord: hotkeys.stop };
  const { label, chord } = view.request
    ? { label: view.device ? run.toAnswer : run.toType, chord: hotkeys.open }
    : unasked;
  return (
    <span className="tag quiet">
      {label}
      <Keys chord={chord} />
    </span>
  );
}

export function ReplyBox({ label }: { label: string }): ReactNode {
  const reply = useOverlay((state) => state.reply);
  return (
    <MessageBox
      label={label}
      value={reply}
      onPointerDown={() => tell('takeKeyboard')}
      onChange={(text) => update({ reply: text, problem: undefined })}
      onChord={(chord) => {
        if (chord === 'enter') void sendReply();
        return chord === 'enter';
      }}
    />
  );
}

export function Composer({ view, live }: { view: RunView; live: boolean }): ReactNode {
  const { run, commands } = usePhrases();
  const hasKeyboard = useOverlay((state) => state.hasKeyboard);
  const kind = view.request?.request.kind;
  const asked = kind === 'question' ? run.reply : run.instead;
  const during = kind ? asked : run.steer;
  return (
    <footer className="composer stack">
      <Attachments />
      {(!live || view.model) && (
        <div className="row">
          <ReplyBox label={live ? during : run.followUp} />
          {!live && <IconButton icon="clip" label={commands.attach} onClick={() => void chooseFiles()} />}
        </div>
      )}
      {live && (
        <div className="row">
          <ModeButton />
          <span className="quiet figures fill">
            <Spending view={view} />
          </span>
          {hasKeyboard ? <PaletteButton /> : <KeyHint view={view} />}
        </div>
      )}
    </footer>
  );
}
