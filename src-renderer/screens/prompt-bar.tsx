import type { ReactNode } from 'react';
import { DESKTOP } from '../../src-shared/devices';
import type { RunSummary } from '../../src-shared/events';
import { type Choice, Choices, isFound, useChooser } from '../parts/choices';
import { Button, IconButton, Keys } from '../parts/controls';
import { CutOff } from '../parts/cut-off';
import { useFetched } from '../parts/fetched';
import { DeviceButton, ModeButton, PaletteButton } from '../parts/footer-buttons';
import { Ring } from '../parts/icon';
import { MessageBox } from '../parts/message-box';
import { Attachments, Feedback, SetupNotices } from '../parts/notices';
import { useEscape } from '../parts/shortcuts';
import { TopBar } from '../parts/top-bar';
import { OutcomeTag } from '../parts/verdicts';
import { routineChoice } from '../routines/routine-tags';
import { ask, tell } from '../state/host';
import { chooseFiles, hide, reopen, sendDraft, start } from '../state/intents';
import { openRoutine, pickRoutine } from '../state/routines';
import { update, useOverlay, usePhrases, useStatus } from '../state/store';

const RECENT = 3;
const ROUTINES = 5;
const DETAILS_KEYS = 'ctrl+e';

function useSuggestions(draft: string, runs: RunSummary[] | undefined): Choice[] {
  const { settings, key, routines } = useStatus();
  const { bar, commands, history, routines: phrases } = usePhrases();
  const matches = ({ label }: Choice): boolean => isFound(label, draft);
  // The bundled ones appear only when they are asked for by name.
  const own = routines
    .filter(({ file }) => file !== undefined || draft.trim() !== '')
    .map((routine) => ({ ...routineChoice(routine, () => pickRoutine(routine)), group: phrases.title }));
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
    verb: history.open,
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
  return [
    ...own.filter(matches).slice(0, ROUTINES),
    ...saved,
    ...recent.filter(matches).slice(0, RECENT),
    ...(offerExample ? [example] : []),
  ].filter(matches);
}

export function PromptBar(): ReactNode {
  const draft = useOverlay((state) => state.draft);
  const subject = useOverlay((state) => state.subject);
  const isHere = useStatus().settings.device === DESKTOP;
  const { bar, commands, routines } = usePhrases();
  const opened = useOverlay((state) => state.opened);
  const [runs] = useFetched(() => ask('listRuns', ''), opened);
  // Nothing is selected at first, so Enter never runs something that the person did not choose.
  const chooser = useChooser(useSuggestions(draft, runs), draft, -1);
  const chosen = chooser.choices[chooser.index];
  const submit = (): void => (chosen ? chosen.pick() : void sendDraft());
  const details = (): void => {
    if (chosen?.routine) openRoutine(chosen.routine);
  };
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
            if (chord === DETAILS_KEYS) details();
            return chord === 'enter' || chooser.field.onChord(chord);
          }}
        />
        <IconButton icon="clip" label={commands.attach} onClick={() => void chooseFiles()} />
      </TopBar>
      <Attachments />
      <Feedback />
      <SetupNotices />
      <CutOff latest={runs?.[0]} />
      <Choices chooser={chooser} label={bar.suggestions} />
      <footer className="footer">
        <ModeButton />
        <DeviceButton />
        <span className="one-line quiet fill" title={subject?.title}>
          {isHere && subject && bar.subject(subject.app)}
        </span>
        {chosen?.routine ? (
          <Button look="plain" keys={DETAILS_KEYS} onClick={details}>
            {routines.details}
          </Button>
        ) : (
          <PaletteButton />
        )}
        <Button look="plain" keys="enter" onClick={submit}>
          {chosen?.verb ?? bar.run}
        </Button>
      </footer>
    </>
  );
}
