/** For comparing names that people write, in which case, the encoding of accents, spaces and punctuation do not count. */
export function lettersOf(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}
