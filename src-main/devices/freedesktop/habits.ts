/** What the planner should know of any Linux desktop. */
export const HABITS = [
  'Shortcuts use ctrl, and alt with an underlined letter opens a menu.',
  "In a file dialog, ctrl+l takes a whole path and enter accepts it; in Chromium's, click its button instead.",
  'A terminal copies and pastes with ctrl+shift+c and ctrl+shift+v.',
  'File names are case-sensitive.',
].join(' ');
