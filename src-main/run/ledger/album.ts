import type { Entry } from '../../../src-shared/ledger';
import type { Recorder } from '../../ports/storage';

/** Each kind of entry keeps its first picture and its latest ones. */
const KEPT_OF_A_KIND = 3;

/** A frame of the run's record. */
export interface Still {
  frameId: string;
  jpeg: Uint8Array;
}

export interface Picture extends Still {
  /** Of its entry in the ledger. */
  place: number;
  kind: Entry['kind'];
}

/** Pictures of the moments that decide. */
export class Album {
  private kept: Picture[] = [];

  constructor(private readonly recorder: Pick<Recorder, 'saveFrame'>) {}

  get pictures(): readonly Picture[] {
    return this.kept;
  }

  keep(picture: Picture): void {
    this.kept.push(picture);
    const alike = this.kept.filter(({ kind }) => kind === picture.kind);
    if (alike.length > KEPT_OF_A_KIND) this.kept = this.kept.filter((one) => one !== alike[1]);
  }

  /** For a picture from the record of the run that this one resumes. */
  inherit(picture: Omit<Picture, 'frameId'>): void {
    const frameId = `ledger-${picture.place}`;
    this.recorder.saveFrame(frameId, picture.jpeg);
    this.keep({ ...picture, frameId });
  }

  clear(): void {
    this.kept = [];
  }
}
