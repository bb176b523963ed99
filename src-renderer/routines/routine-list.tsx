import { type ReactNode, useState } from 'react';
import { Choices, isFound, useChooser } from '../parts/choices';
import { Feedback } from '../parts/notices';
import { SearchBar } from '../screens/bars';
import { goBack } from '../state/intents';
import { addressOf, openRoutine } from '../state/routines';
import { usePhrases, useStatus } from '../state/store';
import { routineChoice } from './routine-tags';

export function RoutineList(): ReactNode {
  const { routines, commands } = usePhrases();
  const [query, setQuery] = useState('');
  const all = useStatus().routines;
  const choices = all
    .filter(({ name }) => isFound(name, query))
    .map((routine) => routineChoice(routine, () => openRoutine(addressOf(routine))));
  const chooser = useChooser(choices, query, 0);
  const nothing = query ? choices.length === 0 && commands.none : !all.some(({ file }) => file) && routines.empty;
  return (
    <>
      <SearchBar label={routines.search} query={query} onQuery={setQuery} field={chooser.field} back={goBack} />
      <Feedback />
      <Choices chooser={chooser} label={routines.title} />
      {nothing && <p className="empty">{nothing}</p>}
    </>
  );
}
