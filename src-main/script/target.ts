import type { Role } from '../../src-shared/elements';
import type { Point } from '../../src-shared/geometry';

export interface Query {
  role?: Role;
  name?: string;
  window?: string;
  near?: Target;
  nth?: number;
}

/** A mark id, a point on the screen, or a query. */
export type Target = number | Point | Query;

export function isPoint(target: Target): target is Point {
  return typeof target === 'object' && 'x' in target;
}

export function isQuery(target: Target): target is Query {
  return typeof target === 'object' && !isPoint(target);
}
