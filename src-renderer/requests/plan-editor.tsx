import { type ReactNode, useEffect, useRef, useState } from 'react';
import { planEditSchema } from '../../src-shared/plan';
import type { RunView } from '../../src-shared/view';
import { Button, IconButton } from '../parts/controls';
import { useEscape } from '../parts/shortcuts';
import { answer, command, stopEditing } from '../state/intents';
import { usePhrases } from '../state/store';
import { Card } from './card';

interface Row {
  key: string;
  id?: number;
  goal: string;
}

/** Edits the unfinished subtasks: those that are proposed when a plan waits for approval, else those of the run. */
export function PlanEditor({ view }: { view: RunView }): ReactNode {
  const { editor, commands } = usePhrases();
  const request = view.request?.request;
  const proposed = request && 'subtasks' in request ? request.subtasks : undefined;
  const [rows, setRows] = useState<Row[]>(() =>
    (proposed ?? view.subtasks)
      .filter(({ status }) => status !== 'done')
      .map(({ id, goal }) => ({ key: `${id}`, id, goal })),
  );
  const list = useRef<HTMLOListElement>(null);
  const [caret, setCaret] = useState({ row: 0 });
  useEffect(() => list.current?.querySelectorAll('input')[caret.row]?.focus(), [caret]);
  useEscape(stopEditing, 1);

  const change = (next: Row[], row: number): void => {
    setRows(next);
    setCaret({ row: Math.min(row, next.length - 1) });
  };
  const mover = (way: 'up' | 'down', row: Row, from: number): ReactNode => {
    const to = way === 'up' ? from - 1 : from + 1;
    const move = (): void => change(rows.toSpliced(from, 1).toSpliced(to, 0, row), to);
    return <IconButton icon={way} label={editor[way](from + 1)} disabled={!rows[to]} onClick={move} />;
  };
  const edit = planEditSchema.safeParse(rows.filter(({ goal }) => goal.trim() !== '')).data;
  const save = (): void => {
    if (!edit) return;
    if (proposed) answer({ kind: 'edit-plan', subtasks: edit });
    else command({ type: 'edit-plan', subtasks: edit });
    stopEditing();
  };
  const actions = (
    <>
      <Button look="needs" type="submit" keys="enter" disabled={!edit}>
        {editor.save}
      </Button>
      <Button onClick={() => change([...rows, { key: crypto.randomUUID(), goal: '' }], rows.length)}>
        {editor.add}
      </Button>
      <Button onClick={stopEditing}>{commands.cancel}</Button>
    </>
  );
  return (
    <form className="contents" action={save}>
      <Card title={commands.editPlan} actions={actions}>
        <ol ref={list} className="stack">
          {rows.map((row, at) => (
            <li key={row.key} className="row tight">
              <input
                className="fill"
                aria-label={editor.goal(at + 1)}
                maxLength={2000}
                value={row.goal}
                onChange={(event) => setRows(rows.with(at, { ...row, goal: event.target.value }))}
              />
              {mover('up', row, at)}
              {mover('down', row, at)}
              <IconButton icon="cross" label={editor.drop(at + 1)} onClick={() => change(rows.toSpliced(at, 1), at)} />
            </li>
          ))}
        </ol>
      </Card>
    </form>
  );
}
