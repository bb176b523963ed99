/** A process's variables as they are, for a desktop session and the programs that are started in it. */
export type Variables = Readonly<Record<string, string | undefined>>;
