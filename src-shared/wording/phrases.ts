import type { Language } from './index';
import { phrasesEn } from './phrases-en';
import { phrasesZhCn } from './phrases-zh-cn';

/** All that the overlay says, the shared vocabulary included. English sets the shape, so no translation can be missing. */
export type Phrases = typeof phrasesEn;

export const PHRASES: Record<Language, Phrases> = { en: phrasesEn, 'zh-CN': phrasesZhCn };
