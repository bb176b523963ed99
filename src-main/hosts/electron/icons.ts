import path from 'node:path';

export function iconPath(name: 'icon' | 'tray'): string {
  return path.join(import.meta.dirname, '../../resources/icons', `${name}.png`);
}
