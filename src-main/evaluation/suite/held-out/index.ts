import type { Half } from '../../task';
import { amendDocument } from './amend-document';
import { answerRequests } from './answer-requests';
import { changeSetting } from './change-setting';
import { legacyProgram } from './legacy-program';
import { paperwork } from './paperwork';
import { preparePicture } from './prepare-picture';
import { sendMessage } from './send-message';
import { smallErrand } from './small-errand';
import { tryMyApp } from './try-my-app';
import { updateRecords } from './update-records';

/** A score on these says something only while no change to the agent is made with them in mind. */
export const HELD_OUT: Half = {
  easy: {
    'send-message': sendMessage,
    'small-errand': smallErrand,
    'amend-document': amendDocument,
    'prepare-picture': preparePicture,
    'try-my-app': tryMyApp,
  },
  hard: {
    'update-records': updateRecords,
    'answer-requests': answerRequests,
    'legacy-program': legacyProgram,
    'change-setting': changeSetting,
    paperwork,
  },
};
