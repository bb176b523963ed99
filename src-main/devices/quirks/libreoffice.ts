import { gtk3 } from './gtk3';
import type { Quirks } from './linux';

/** Its dialogs are made of GTK 3 widgets. */
export const libreoffice: Quirks = {
  ...gtk3,
  signs: { toolkit: /^libreoffice$/, wmClass: /libreoffice|soffice/i },
  treeSwitches: { SAL_USE_VCLPLUGIN: 'gtk3' },
  // It corrects and completes what is typed, but not what is pasted.
  rewritesTyping: true,
  firstFiles: {
    'config/libreoffice/4/user/registrymodifications.xcu': `<?xml version="1.0" encoding="UTF-8"?>
<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Misc"><prop oor:name="ShowTipOfTheDay"><value>false</value></prop></item>
<item oor:path="/org.openoffice.Office.Recovery/RecoveryInfo"><prop oor:name="Enabled"><value>false</value></prop></item>
</oor:items>
`,
  },
};
