import { quote } from '../../screen/control';
import type { FinishedSubtask, Attempts } from './attempts';
import { findCopies, type Script } from './copies';
import { amountOf, type Data, listOf } from './literals';
import type { Provenance } from './provenance';
import { labelOf, type Parameter, parameterFor } from './parameters';
import { readingOf } from './rereading';
import { lastRowOf, withLastRow } from './sheet-end';
import { quoted, rewritten } from './syntax';
import { holds, paramStandIn, type StandIn } from './values';

/** A value that a replay reads from the screen, just before the subtask at that index. */
interface ScreenValue extends Parameter {
  before: number;
  code: string;
}

/** What takes the place of the data that the planner spelled out. */
interface Variables {
  params: Parameter[];
  /** The parameter for where a sheet's data ends, if the code depends on that. */
  end?: Parameter;
  readings: ScreenValue[];
  /** For the values in strings. */
  standIns: StandIn[];
  /** Puts parameters for lists and numbers. */
  withData(code: string): string;
  notes: string[];
}

interface Order {
  work: readonly (FinishedSubtask & { scripts: Script[] })[];
  run: Attempts;
  provenance: Provenance;
  /** What the user wrote, and the parameters that this gave. */
  words: string;
  given: readonly Parameter[];
  known: readonly StandIn[];
}

function listParameter(list: readonly Data[]): { label: string; value: string; from(text: string): string } {
  const isPlain = list.every((item) => typeof item === 'string' && /^[^;\s]([^;]*[^;\s])?$/.test(item));
  const isNumbers = list.every((item) => typeof item === 'number');
  if (!isPlain && !isNumbers)
    return { label: 'Items, as JSON', value: JSON.stringify(list), from: (text) => `JSON.parse(${text})` };
  return {
    label: 'Items, with ; between them',
    value: (list as (string | number)[]).join('; '),
    from: (text) => `itemsOf(${text})${isNumbers ? '.map(numberOf)' : ''}`,
  };
}

/** Each value that the planner copied or worked out is read again at a replay, or else asked for. */
export function variablesOf({ work, run, provenance, words, given, known }: Order): Variables {
  const { actions } = run;
  const scripts = work.flatMap((one) => one.scripts);
  const { texts, amounts, lists } = findCopies(scripts, provenance, actions, known);
  const params: Parameter[] = [];
  const readings: ScreenValue[] = [];
  const named = (label: string, value: string, key?: string): Parameter =>
    parameterFor(label, value, [...given, ...params, ...readings], key);
  const asked = (label: string, value: string, key?: string): string => {
    const parameter = [...given, ...params].find((one) => one.value === value) ?? named(label, value, key);
    if (!given.includes(parameter) && !params.includes(parameter)) params.push(parameter);
    return paramStandIn(parameter).expression;
  };

  const standIns = texts.map((value): StandIn => {
    const label = labelOf(value, actions);
    const others = [...given.map((one) => one.value), ...texts.filter((text) => text !== value)];
    const firstUse = work.findIndex((one) => one.scripts.some(({ code }) => holds(code, value)));
    const isTextOnly = !amounts.includes(Number(value));
    const places = work.map(({ attempts: [first] }, at) =>
      first && at <= firstUse && isTextOnly ? readingOf(value, first, `${words}\n${label}`, others) : undefined,
    );
    const before = places.findLastIndex(Boolean);
    if (before < 0) return { value, expression: asked(label, value), kind: 'param' };
    const parameter = named(label, value);
    readings.push({ ...parameter, before, code: `remember(${quoted(parameter.key)}, ${places[before]});` });
    return { value, expression: `recall(${quoted(parameter.key)})`, kind: 'read' };
  });
  const ofAmounts = new Map(
    amounts.map((amount) => {
      const value = texts.find((text) => Number(text) === amount) ?? String(amount);
      const typed = actions.find(({ verb, text }) => verb === 'type' && Number(text) === amount)?.text ?? value;
      return [amount, `numberOf(${asked(labelOf(typed, actions), value)})`];
    }),
  );
  const ofLists = new Map(
    lists.map((list) => {
      const parameter = listParameter(list);
      return [JSON.stringify(list), parameter.from(asked(parameter.label, parameter.value, 'items'))];
    }),
  );
  const lastRow = lastRowOf(run, provenance);
  const withEnd = (code: string, last: string): string => (lastRow ? withLastRow(code, lastRow, last) : code);
  const hasEnd = scripts.some(({ code }) => withEnd(code, 'last') !== code);
  // It is no stand-in, as the same number anywhere else is something else.
  const end = hasEnd ? named('Last row of the sheet that is filled', String(lastRow), 'lastRow') : undefined;
  const withData = (code: string): string => {
    const ended = end ? withEnd(code, `numberOf(params.${end.key})`) : code;
    const listed = rewritten(ended, (node, parents) => ofLists.get(JSON.stringify(listOf(node, parents))));
    return rewritten(listed, (node, parents) => ofAmounts.get(amountOf(node, parents) ?? NaN));
  };
  const notes = [
    ...readings.map(({ value }) => `${quote(value)} was taken from the screen, where each replay reads it anew.`),
    ...[...params, ...(end ? [end] : [])].map(
      ({ key, value }) => `${quote(value, 200)} was read or worked out in this run, so it is the parameter ${key}.`,
    ),
  ];
  return { params, end, readings, standIns, withData, notes };
}
