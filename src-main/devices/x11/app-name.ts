/** A name that a person would use, from the two parts of WM_CLASS: `org.gnome.Nautilus` is "Nautilus". */
export function appName(wmClass: string): string {
  const [instance = '', name = ''] = wmClass.split('\0');
  const plain = (name || instance)
    .replace(/\.(py|exe|bin)$/i, '')
    .replace(/^(?:[\w-]+\.)+([\w-]+)\.(?:app|application|client|desktop)$/i, '$1')
    .replace(/^([\w-]+\.){2,}/, '')
    .replace(/^soffice$/i, 'libreoffice');
  return plain
    .split(/[-_\s]+/)
    .map((word) => SPELLINGS.get(word.toLowerCase()) ?? word.charAt(0).toUpperCase() + word.slice(1))
    .join(' ');
}

const SPELLINGS = new Map(['LibreOffice', 'GNOME', 'ESR', 'GIMP', 'VLC'].map((word) => [word.toLowerCase(), word]));
