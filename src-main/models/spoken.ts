/** Follows the JSON of a call's input as it grows, and gives each new piece of one of its text fields. */
export function followField(field: string): (json: string) => string {
  const opening = new RegExp(`[{,]\\s*"${field}"\\s*:\\s*"`);
  let given = 0;
  return (json) => {
    const start = opening.exec(json);
    const rest = start ? json.slice(start.index + start[0].length) : '';
    const [whole = ''] = /^(?:[^"\\\p{Cc}]|[\x7f-\x9f]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*/u.exec(rest) ?? [];
    // Half of a surrogate pair waits for its other half.
    const text = (JSON.parse(`"${whole}"`) as string).replace(/\p{Cs}$/u, '');
    const piece = text.slice(given);
    given = text.length;
    return piece;
  };
}
