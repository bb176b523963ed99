import { type Failure, setupFailure } from '../../../src-shared/failure';
import { lettersOf } from '../../../src-shared/names';
import { MissingParams } from '../../ports/routines';

function listed(params: Record<string, string>, keys = Object.keys(params)): string {
  return keys
    .map((key) => (lettersOf(params[key] ?? key) === lettersOf(key) ? key : `${key} (${params[key]})`))
    .join(', ');
}

/** The values given for a routine's parameters, under their own keys. With `complete`, none may be missing. */
export function givenValues(
  params: Record<string, string>,
  given: Record<string, string>,
  complete: boolean,
): Record<string, string> {
  const keys = Object.keys(params);
  const values = Object.fromEntries(
    Object.entries(given).map(([name, value]) => {
      const key = keys.includes(name)
        ? name
        : keys.find((one) => [one, params[one] ?? ''].map(lettersOf).includes(lettersOf(name)));
      if (key !== undefined) return [key, value];
      const remedy = keys.length > 0 ? `Its parameters are ${listed(params)}.` : 'It takes none.';
      throw setupFailure('bad-params', `The routine has no parameter ${JSON.stringify(name)}.`, remedy);
    }),
  );
  const missing = keys.filter((key) => !Object.hasOwn(values, key));
  if (complete && missing.length > 0)
    throw new MissingParams(
      'setup',
      'bad-params',
      `The routine needs a value for ${listed(params, missing)}.`,
      `Give ${missing.map((key) => `--param ${key}=…`).join(' ')}`,
    );
  return values;
}

/** The column of each of these parameters: the one named as its key, or else as its label. */
export function columnsFor(
  params: Record<string, string>,
  keys: readonly string[],
  headers: readonly string[],
  file: string,
): Map<string, string> {
  const refusal = (message: string, remedy: string): Failure => setupFailure('bad-columns', message, remedy);
  const columns = new Map<string, string>();
  for (const key of keys) {
    const named = [key, params[key] ?? key].map((name) =>
      headers.filter((header) => lettersOf(header) === lettersOf(name)),
    );
    const [column, rival] = named.find((found) => found.length > 0) ?? [];
    if (column === undefined) continue;
    // The reader calls the second of two equal headers "Name 2", which may also be a parameter of its own.
    const twin = headers.find((header) => header === `${column} 2`);
    const isTwinMeant = Object.entries(params).some((names) => names.map(lettersOf).includes(lettersOf(twin ?? '')));
    const other = rival ?? (isTwinMeant ? undefined : twin);
    if (other !== undefined)
      throw refusal(
        `In ${file}, both ${JSON.stringify(column)} and ${JSON.stringify(other)} could be the column for ${key}.`,
        'Rename the one that is not meant.',
      );
    columns.set(key, column);
  }
  const missing = keys.filter((key) => !columns.has(key));
  if (missing.length > 0)
    throw refusal(
      `${file} has no column for ${listed(params, missing)}. Its columns are ${headers.slice(0, 30).join(', ')}.`,
      `Rename a column, or give every row the same with --param ${missing[0]}=…`,
    );
  return columns;
}
