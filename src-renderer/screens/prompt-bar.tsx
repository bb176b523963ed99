import type { ReactNode } from 'react';
import { type Choice, Choices, useChooser } from '../parts/choices';
import { Button, IconButton, Keys } from '../parts/controls';
import { useFetched } from '../parts/fetched';
import { ModeButton, PaletteButton } from '../parts/footer-buttons';
import { Ring } from '../parts/icon';
import { MessageBox } from '../parts/message-box';
import { Attachments, Feedback, Shortcomings } from '../parts/notices';
import { useEscape } from '../parts/shortcuts';
import { TopBar } from '../parts/top-bar';
import { OutcomeTag } from '../parts/verdicts';
import { ask, tell } from '../state/host';
import { chooseFiles, hide, reopen, sendDraft, start } from '../state/intents';
import { update, useOverlay, usePhrases, useStatus } from '../state/store';

const RECENT = 3;

function useSuggestions(draft: string): Choice[] {
  const { settings, key } = useStatus();
  const { bar, commands } = usePhrases();
  const opened = useOverlay((state) => state.opened);
  const [runs] = useFetched(() => ask('listRuns', ''), opened);
  const matches = ({ label }: Choice): boolean => label.toLowerCase().includes(draft.trim().toLowerCase());
  const saved = settings.savedInstructions.map(({ text, hotkey }, index) => ({
    key: `saved-${index}`,
    group: bar.saved,
    label: text,
    aside: hotkey && <Keys chord={hotkey} />,
    pick: () => void start(text),
  }));
  const recent = (runs ?? []).map(({ id, instruction, outcome }) => ({
    key: id,
    group: bar.recent,
    label: instruction,
    aside: <OutcomeTag outcome={outcome} />,
    pick: () => void reopen(id),
  }));
  const example = {
    key: 'example',
    group: bar.tryIt,
    label: commands.example,
    detail: bar.noModel,
    pick: () => tell('startExample'),
  };
  const offerExample = key === 'none' || runs?.length === 0;
  return [...saved, ...recent.filter(matches).slice(0, RECENT), ...(offerExample ? [example] : [])].filter(matches);
}

export function PromptBar(): ReactNode {
  const draft = useOverlay((state) => state.draft);
  const subject = useOverlay((state) => state.subject);
  const { bar, commands, history } = usePhrases();
  // Nothing is selected at first, so Enter never runs something that the person did not choose.
  const chooser = useChooser(useSuggestions(draft), draft, -1);
  const chosen = chooser.choices[chooser.index];
  const submit = (): void => (chosen ? chosen.pick() : void sendDraft());
  useEscape(hide);
  return (
    <>
      <TopBar>
        <Ring />
        <MessageBox
          {...chooser.field}
          label={bar.prompt}
          value={draft}
          onChange={(text) => update({ draft: text, problem: undefined })}
          onChord={(chord) => {
            if (chord === 'enter') submit();
            return chord === 'enter' || chooser.field.onChord(chord);
          }}
        />
        <IconButton icon="clip" label={commands.attach} onClick={() => void chooseFiles()} />
      </TopBar>
      <Attachments />
      <Feedback />
      <Shortcomings />
      <Choices chooser={chooser} label={bar.suggestions} />
      <footer className="footer">
        <ModeButton />
        <span className="one-line quiet fill" title={subject?.title}>
          {subject && bar.subject(subject.app)}
        </span>
        <PaletteButton />
        <Button look="plain" keys="enter" onClick={submit}>
          {chosen?.group === bar.recent ? history.open : bar.run}
        </Button>
      </footer>
    </>
  );
}
