import type { Language } from './index';
import { phrasesEn } from './phrases-en';
import { phrasesZhCn } from './phrases-zh-cn';

/** What the overlay says beyond the shared vocabulary. English sets the shape, so no translation can be missing. */
export type Phrases = typeof phrasesEn;

export const PHRASES: Record<Language, Phrases> = { en: phrasesEn, 'zh-CN': phrasesZhCn };
