import type { Access, Place } from '../permit';

/** A place's name, ready to go into a sentence. A file has its own name, and its `folder` where that is known. */
export interface PlaceParts {
  name: string;
  folder?: string;
}

/** What every host says about the permit. */
export interface PermitVocabulary {
  /** While the model makes it. */
  making: string;
  title: string;
  may: Record<Access, string>;
  nothing: string;
  /** In place of an empty list of what may be read, as what may be changed may be read too. */
  nothingElse: string;
  kinds: Record<Place['kind'], string>;
  /** For the kinds whose name alone would mislead. */
  labels: Partial<Record<Place['kind'], (name: string) => string>>;
  home: string;
  /** "read shop.example.com" */
  needs: Record<Place['kind'], (access: Access, parts: PlaceParts) => string>;
  all: (needs: string[]) => string;
  /** The title of a question about a window whose site cannot be told. */
  perhapsOutside: string;
  ask: (needs: string) => string;
  askUntold: (browser: string, needs: string) => string;
  titled: (title: string, ask: string) => string;
  holds: string;
  /** Where the step is risky too, which a yes covers only once. */
  holdsForPlace: string;
  refused: (needs: string, step?: string) => string;
  allow: string;
  add: Record<Access, string>;
  entry: string;
  addButton: string;
  more: (count: number) => string;
  fewer: string;
}
