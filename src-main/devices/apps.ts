import { type Failure, scriptFailure } from '../../src-shared/failure';
import type { AppWindow } from '../ports/device';

const MOST_SUGGESTED = 5;

/** Without what differs between the ways in which people write a name. */
export function plainName(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replaceAll(/[\s._-]+/g, ' ')
    .trim();
}

/** It lists the names most like this one, by the pairs of letters that they share. */
export function unknownApp(name: string, installed: readonly { name: string; program?: string }[]): Failure {
  const asked = name.slice(0, 100);
  const pairs = (text: string): string[] => Array.from(text, (_, index) => text.slice(index, index + 2));
  const wanted = new Set(pairs(plainName(asked)));
  const likeness = (text: string): number =>
    pairs(plainName(text)).filter((pair) => wanted.has(pair)).length / (wanted.size + text.length);
  const nearest = installed
    .map((app) => ({ name: app.name, score: Math.max(likeness(app.name), likeness(app.program ?? app.name)) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_SUGGESTED)
    .map((app) => app.name);
  const remedy = nearest.length > 0 ? `The nearest names are: ${nearest.join(', ')}.` : 'Ask the user to install it.';
  return scriptFailure('unknown-app', `No installed application is called "${asked}".`, remedy);
}

export function ambiguousApp(name: string, found: readonly { name: string }[]): Failure {
  const names = found.map((app) => app.name).join(', ');
  return scriptFailure('ambiguous-app', `"${name}" could mean ${names}.`, 'Give the whole name.');
}

export function noHandler(target: string): Failure {
  const remedy = 'Launch an application and open it from there, or ask the user to install one.';
  return scriptFailure('no-handler', `No installed application opens ${target}.`, remedy);
}

export function launchFailed({ name }: { name: string }, why: string): Failure {
  return scriptFailure('launch-failed', `${name} could not be started (${why}).`, 'Use another application.');
}

export function stillRunning({ app }: AppWindow): Failure {
  const remedy = 'Answer it, or ask the user to quit the application, then try again.';
  return scriptFailure('still-running', `${app} did not close. It may be asking about unsaved work.`, remedy);
}
