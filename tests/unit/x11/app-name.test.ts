import { expect, test } from 'vitest';
import { appName } from '../../../src-main/devices/x11/app-name';

test.each([
  ['mousepad\0Mousepad\0', 'Mousepad'],
  ['org.gnome.Nautilus\0org.gnome.Nautilus\0', 'Nautilus'],
  ['com.bitwarden.desktop', 'Bitwarden'],
  ['org.gnome.seahorse.Application', 'Seahorse'],
  ['libreoffice\0libreoffice-calc\0', 'LibreOffice Calc'],
  ['soffice\0Soffice\0', 'LibreOffice'],
  ['Navigator\0firefox-esr\0', 'Firefox ESR'],
  ['tool.py\0\0', 'Tool'],
  ['', ''],
])('names %j as %j', (wmClass, name) => {
  expect(appName(wmClass)).toBe(name);
});
