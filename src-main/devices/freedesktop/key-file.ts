const ESCAPES: Record<string, string> = { s: ' ', n: '\n', t: '\t', r: '\r', '\\': '\\' };

/** The keys of one group of a .desktop or mimeapps.list file. */
export function readGroup(text: string, group: string): Map<string, string> {
  const values = new Map<string, string>();
  let inside = false;
  for (const line of text.split('\n').map((raw) => raw.trim())) {
    if (line.startsWith('[')) inside = line === `[${group}]`;
    const equals = line.indexOf('=');
    if (!inside || equals < 1 || line.startsWith('#')) continue;
    const value = line.slice(equals + 1).trim();
    values.set(
      line.slice(0, equals).trim(),
      value.replaceAll(/\\(.)/g, (whole, letter: string) => ESCAPES[letter] ?? whole),
    );
  }
  return values;
}

export function listOf(value: string | undefined): string[] {
  return (value ?? '')
    .split(';')
    .map((item) => item.trim())
    .filter(Boolean);
}
