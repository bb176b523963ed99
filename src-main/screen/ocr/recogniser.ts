import { createRequire } from 'node:module';
import path from 'node:path';
import tesseract from 'tesseract.js';
import type { Guess, Plane } from '../../ports/pictures';
import { toPgm } from './cutout';
import { HAN, tidy } from './phrases';

/** English this sure is not tried as Chinese. */
const SURE = 80;
const SHORTEST_HAN = 10;
/** What check boxes, sliders and window buttons are read as. */
const FURNITURE = /^[口回国曰一二十\s]+$/;

interface Recogniser {
  /** Gives the text of a cut-out, or '' for an icon or other noise. */
  label: (cutout: Plane) => Promise<string>;
  line: (cutout: Plane) => Promise<Guess>;
}

export function createRecogniser(): Recogniser {
  // One engine with both languages would be slower, and mix them up.
  const englishEngine = start('eng');
  const chineseEngine = start('chi_sim');
  /** `fits`: its shape shows it to be text, however unsure the reading is. */
  const bestOf = async (cutout: Plane): Promise<Guess & { fits?: true }> => {
    const image = toPgm(cutout);
    const best = await guess(await englishEngine, image);
    // Chinese can pass for a few capitals, but is wider than they would be.
    const wide = cutout.width > best.text.length * cutout.height * 0.85;
    if ((best.confidence >= SURE && !wide) || cutout.height < SHORTEST_HAN) return best;
    const other = await guess(await chineseEngine, image);
    // Neither model is sure of a lone plus sign, but both see a cross.
    if (best.text === '+' && /^[+十]$/.test(other.text)) return { ...best, fits: true };
    if (fitsAsHan(other, cutout)) return { ...other, fits: true };
    // The Chinese model knows Latin letters too, and is better at those that make no word.
    const margin = HAN.test(other.text) ? 0 : 10;
    return other.confidence > best.confidence + margin && !FURNITURE.test(other.text) ? other : best;
  };
  return {
    label: (cutout) => bestOf(cutout).then((best) => (best.fits || isCredible(best) ? best.text : '')),
    line: bestOf,
  };
}

/** The model's confidence in small Chinese is often low when it is right. One square for each character says more. */
function fitsAsHan({ text, confidence }: Guess, { width, height }: Plane): boolean {
  const squareness = width / (text.length * height);
  const allHan = text.length >= 2 && Array.from(text).every((character) => HAN.test(character));
  return allHan && !FURNITURE.test(text) && squareness > 0.8 && squareness < 1.1 && (height <= 18 || confidence >= 50);
}

/** Icons come out as stray characters, so the shorter a text's longest word is, the surer it has to be. */
function isCredible({ text, confidence }: Guess): boolean {
  const longest = Math.max(0, ...text.split(/[^\p{L}\p{N}]/u).map((word) => word.length));
  if (longest === 0) return /^[-+=%/*?]$/.test(text) && confidence >= SURE;
  return confidence >= ([80, 70, 55, 45][longest - 1] ?? 20);
}

async function guess(engine: tesseract.Worker, image: Buffer): Promise<Guess> {
  const readAs = async (mode: tesseract.PSM): Promise<Guess> => {
    const { data } = await engine.recognize(image, {
      tessedit_pageseg_mode: mode,
    } as Partial<tesseract.RecognizeOptions>);
    return { text: tidy(data.text), confidence: data.confidence };
  };
  // The search for a line reads better, but can overlook a lone character.
  const line = await readAs(tesseract.PSM.SINGLE_LINE);
  return line.text ? line : readAs(tesseract.PSM.RAW_LINE);
}

/** Without an `errorHandler`, a fault ends this thread and is reported; with one, a failed start would hang. */
async function start(language: string): Promise<tesseract.Worker> {
  const folder = path.dirname(createRequire(import.meta.url).resolve(`@tesseract.js-data/${language}`));
  const source = { langPath: path.join(folder, '4.0.0_best_int'), cacheMethod: 'none' };
  // The dictionary slows the start, and labels are read no better with it.
  const engine = await tesseract.createWorker(language, tesseract.OEM.LSTM_ONLY, source, { load_system_dawg: '0' });
  await engine.setParameters({ tessedit_do_invert: '0', user_defined_dpi: '300' });
  return engine;
}
