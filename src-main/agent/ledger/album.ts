import type { Entry } from '../../../src-shared/ledger';
import type { Recorder } from '../../ports/storage';

/** Each kind of entry keeps its first picture and its latest ones. */
const KEPT_OF_A_KIND = 3;

export interface Picture {
  /** Of its entry in the ledger. */
  place: number;
  kind: Entry['kind'];
  jpeg: Uint8Array;
}

/** The same in a run and in those that resume it. */
export function frameIdOf(place: number): string {
  return `ledger-${place}`;
}

/** Pictures of the moments that decide. */
export class Album {
  private kept: Picture[] = [];

  /** Without a recorder they last only as long as the run. */
  constructor(private readonly recorder?: Pick<Recorder, 'saveFrame' | 'dropFrame'>) {}

  get pictures(): readonly Picture[] {
    return this.kept;
  }

  get places(): number[] {
    return this.kept.map(({ place }) => place);
  }

  keep(picture: Picture): void {
    this.kept.push(picture);
    this.recorder?.saveFrame(frameIdOf(picture.place), picture.jpeg);
    const alike = this.kept.filter(({ kind }) => kind === picture.kind);
    const [, second] = alike;
    if (!second || alike.length <= KEPT_OF_A_KIND) return;
    this.kept = this.kept.filter((one) => one !== second);
    this.recorder?.dropFrame(frameIdOf(second.place));
  }

  clear(): void {
    this.kept = [];
  }
}
