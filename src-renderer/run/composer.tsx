import type { ReactNode } from 'react';
import type { RunView } from '../../src-shared/view';
import { IconButton, Keys } from '../parts/controls';
import { ModeButton, PaletteButton } from '../parts/footer-buttons';
import { MessageBox } from '../parts/message-box';
import { Attachments } from '../parts/notices';
import { tell } from '../state/host';
import { chooseFiles, sendReply } from '../state/intents';
import { holdOffer } from '../state/offers';
import { overlay, update, useOverlay, usePhrases, useStatus } from '../state/store';
import { Spending } from './run-header';

export function Composer({ view, live }: { view: RunView; live: boolean }): ReactNode {
  const { run, commands } = usePhrases();
  const { hotkeys } = useStatus().settings;
  const reply = useOverlay((state) => state.reply);
  const hasKeyboard = useOverlay((state) => state.hasKeyboard);
  const kind = view.request?.request.kind;
  const asked = kind === 'question' ? run.reply : run.instead;
  const during = kind ? asked : run.steer;
  return (
    <footer className="composer">
      <Attachments />
      {(!live || view.model) && (
        <div className="row">
          <MessageBox
            label={live ? during : run.followUp}
            value={reply}
            onPointerDown={() => tell('takeKeyboard')}
            onChange={(text) => update({ reply: text, problem: undefined })}
            onChord={(chord) => {
              if (chord === 'enter') void sendReply();
              return chord === 'enter';
            }}
          />
          {!live && <IconButton icon="clip" label={commands.attach} onClick={() => void chooseFiles()} />}
        </div>
      )}
      {live && (
        <div className="row">
          <ModeButton />
          <span className="quiet figures fill">
            <Spending view={view} />
          </span>
          {hasKeyboard ? (
            <PaletteButton />
          ) : (
            <span className="tag quiet">
              {view.paused && !kind ? holdOffer(overlay(), view).label : run.toType}
              <Keys chord={view.paused && !kind ? hotkeys.pause : hotkeys.open} />
            </span>
          )}
        </div>
      )}
    </footer>
  );
}
