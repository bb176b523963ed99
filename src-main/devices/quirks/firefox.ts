import type { Quirks } from './linux';

/** These keep their profiles outside the XDG folders, but take another from a variable. */
export const MOZILLA_KIN = /^(thunderbird|betterbird|librewolf|waterfox|floorp|zen|seamonkey|icecat)(-|$)/;

const preferences = Object.entries({
  'browser.aboutwelcome.enabled': false,
  'browser.shell.checkDefaultBrowser': false,
  'browser.startup.homepage_override.mstone': 'ignore',
  'browser.sessionstore.resume_from_crash': false,
  'browser.tabs.warnOnClose': false,
}).map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`);

export const firefox: Quirks = {
  signs: { toolkit: /^firefox$/ },
  treeSwitches: { GNOME_ACCESSIBILITY: '1' },
  firstFiles: { 'firefox/user.js': preferences.join('') },
};
