import { openDocuments } from '../../src-main/storage';
import { answer } from '../../src-main/storage/documents/answer';

/** The real readers on the test's own thread, which spares starting one for each file. Pictures have no text. */
export const inThread = openDocuments({ read: async () => [] }, answer);
