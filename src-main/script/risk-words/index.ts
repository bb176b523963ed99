// What a label means, in the languages of words.json. `node scripts/risk-words.mjs` writes that file.
export {
  asksToSave,
  isAssent,
  isComposer,
  isCopy,
  isDismissal,
  isFind,
  isFindAndReplace,
  isMoving,
  isNo,
  isPaste,
  isSaving,
  isSearch,
} from './labels';
export { riskOfCommand, riskOfQuestion, riskOfWords } from './risks';
