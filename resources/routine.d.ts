/** Begins a routine's file. `params` has the label of each parameter, by its key. */
declare function routine(header: { version: 1; name: string; params?: Record<string, string> }): void;

/** The values of this replay, or of this row. */
declare const params: Readonly<Record<string, string>>;

/**
 * One result that can be checked. `check` only looks, and is tried for a few seconds after `code`. It gets the value
 * that `before` gave just before `code` ran. `accepts` has the whole texts of which `check` may match a part other
 * than the beginning, each in quotes or as a template of `params`. `risky` says why the user is to be asked first.
 */
declare function subtask<T>(
  goal: string,
  code: () => void,
  check?: (before: T) => unknown,
  options?: { before?: () => T; accepts?: string[]; risky?: string },
): void;
