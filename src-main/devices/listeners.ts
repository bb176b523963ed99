/** Those who listen to one kind of news. `onFirst` and `onNone` start and stop whatever finds it out. */
export class Listeners<News = void> {
  readonly #entries = new Set<{ listener: (news: News) => void }>();

  constructor(private readonly hooks: { onFirst?(): void; onNone?(): void } = {}) {}

  get isEmpty(): boolean {
    return this.#entries.size === 0;
  }

  /** Returns the way to stop listening. */
  add(listener: (news: News) => void): () => void {
    const entry = { listener };
    if (this.#entries.add(entry).size === 1) this.hooks.onFirst?.();
    return () => {
      if (this.#entries.delete(entry) && this.isEmpty) this.hooks.onNone?.();
    };
  }

  tell(news: News): void {
    for (const { listener } of this.#entries) listener(news);
  }

  /** Apart from our own work, so that a listener's bug is neither hidden nor able to break that. */
  tellApart(news: News): void {
    for (const { listener } of this.#entries) queueMicrotask(() => listener(news));
  }

  clear(): void {
    this.#entries.clear();
  }
}
