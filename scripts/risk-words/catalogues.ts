import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { LANGUAGES, type Source, unpacked } from './sources';

export interface Translation {
  language: string;
  english: string;
  text: string;
}

export interface Counted extends Translation {
  /** How many messages have this text. */
  count: number;
}

function languageOf(locale: string): string | undefined {
  const tag = locale.replace('_', '-');
  const [base = ''] = tag.split('-');
  const language = { 'zh-Hant': 'zh-TW', zh: 'zh-CN' }[tag] ?? (base === 'zh' ? tag : base === 'no' ? 'nb' : base);
  return LANGUAGES.includes(language) && tag !== 'ru-UA' ? language : undefined;
}

function readMo(file: string): [string, string][] {
  const data = readFileSync(file);
  const number = (at: number): number => (data[0] === 0xde ? data.readUInt32LE(at) : data.readUInt32BE(at));
  const text = (table: number, index: number): string => {
    const entry = number(table) + index * 8;
    const whole = data.toString('utf8', number(entry + 4), number(entry + 4) + number(entry));
    // A context comes before the text, and plurals after it.
    return whole.split('\0')[0]?.split('\x04').at(-1) ?? '';
  };
  return Array.from({ length: number(8) }, (_, index) => [text(12, index), text(16, index)]);
}

/** Version 5 of Chromium's format: a table of ids and offsets, and then one of aliases. */
function readPak(file: string): Map<string, string> {
  const data = readFileSync(file);
  const [count, aliases] = [data.readUInt16LE(8), data.readUInt16LE(10)];
  const text = (index: number): string =>
    data.toString('utf8', data.readUInt32LE(14 + index * 6), data.readUInt32LE(20 + index * 6));
  const texts = new Map<string, string>();
  for (let index = 0; index < count; index++) texts.set(`${data.readUInt16LE(12 + index * 6)}`, text(index));
  for (let at = 18 + count * 6; at < 18 + count * 6 + aliases * 4; at += 4)
    texts.set(`${data.readUInt16LE(at)}`, text(data.readUInt16LE(at + 2)));
  return texts;
}

/** Only the values that fit on their key's line. */
function readYaml(file: string): Map<string, string> {
  const keys: string[] = [];
  const texts = new Map<string, string>();
  for (const [, indent = '', key = '', value = ''] of readFileSync(file, 'utf8').matchAll(/^( +)(\w+):(.*)$/gm)) {
    keys.splice(Math.floor(indent.length / 2), Infinity);
    keys[Math.floor(indent.length / 2)] = key;
    texts.set(keys.join('.'), value.trim().replace(/^["']|["']$/g, ''));
  }
  return texts;
}

const ADYEN = new Map([
  ['payButton', 'Pay'],
  ['confirmPurchase', 'Confirm purchase'],
  ['donateButton', 'Donate'],
  ['notNowButton', 'Not now'],
]);

function readAdyen(file: string): Map<string, string> {
  const pairs = [...readFileSync(file, 'utf8').matchAll(/[{,](\w+):("[^"]*")/g)].filter(([, key = '']) =>
    ADYEN.has(key),
  );
  return new Map(pairs.map(([, key = '', text = '']) => [key, JSON.parse(text.replaceAll('\\x', '\\u00')) as string]));
}

function readPayPal(file: string): Translation[] {
  const blocks = [...readFileSync(file, 'utf8').matchAll(/^ {2}(\w+): \{$(.*?)^ {2}\},/gms)];
  return blocks.flatMap(([, locale = '', block = '']) => {
    const language = languageOf(locale);
    if (!language) return [];
    return [...block.matchAll(/^ {4}(BuyNow|Donate|Subscribe):.*?=> \($(.*?)^ {4}\),/gms)].map(
      ([, key = '', markup = '']) => ({
        language,
        english: key === 'BuyNow' ? 'Buy now' : key,
        text: markup.replace(/<.*?>|\{.*?\}|\s+/gs, ' ').trim(),
      }),
    );
  });
}

function readKeyed(
  folder: string,
  names: RegExp,
  read: (file: string) => Map<string, string>,
  english: Map<string, string>,
): Translation[] {
  return readdirSync(folder).flatMap((name) => {
    const language = languageOf(names.exec(name)?.[1] ?? '');
    if (!language) return [];
    return [...read(path.join(folder, name))].map(([key, text]) => ({
      language,
      english: english.get(key) ?? '',
      text,
    }));
  });
}

function readAll({ format }: Source, root: string): Translation[] {
  switch (format) {
    case 'mo':
      return readdirSync(root, { recursive: true, encoding: 'utf8' })
        .sort()
        .flatMap((file) => {
          const [, folder, name] = /(?:([^/]+)\/LC_MESSAGES\/.*|languages\/(?:admin-)?(\w+))\.mo$/.exec(file) ?? [];
          const language = languageOf(folder ?? name ?? '');
          return language ? readMo(path.join(root, file)).map(([english, text]) => ({ language, english, text })) : [];
        });
    case 'pak': {
      const folder = path.join(root, 'usr/lib/chromium/locales');
      return readKeyed(folder, /^([^_]+)\.pak$/, readPak, readPak(path.join(folder, 'en-US.pak')));
    }
    case 'yaml': {
      const folder = path.join(root, 'config/locales');
      return readKeyed(folder, /^(.+)\.yml$/, readYaml, readYaml(path.join(folder, 'en-GB.yml')));
    }
    case 'adyen':
      return readKeyed(path.join(root, 'package/dist/es'), /^(.+)\.js$/, readAdyen, ADYEN);
    case 'paypal':
      return readPayPal(path.join(root, 'package/src/funding/content.jsx'));
    case 'dictionary':
      return readFileSync(path.join(root, 'usr/share/dict/american-english'), 'utf8')
        .split('\n')
        .filter((word) => /^[a-z]+$/.test(word))
        .map((word) => ({ language: 'dictionary', english: word, text: word }));
  }
}

/** Every translated text of these sources, once. The English texts are among them, as language "en". */
export function translationsOf(sources: readonly Source[], folder: string): Counted[] {
  const found = new Map<string, Counted>();
  const add = (one: Translation, count: number): void => {
    const id = `${one.language}\0${one.english}\0${one.text}`;
    found.set(id, { ...one, count: Math.max(1, (found.get(id)?.count ?? 0) + count) });
  };
  for (const source of sources) {
    for (const one of readAll(source, unpacked(source, folder))) {
      const { language, english, text } = one;
      if (!english || !text || english.length > 200 || /[<{\ufffd]|&#?\w+;/.test(english + text)) continue;
      if (language === 'dictionary' || english !== text) add(one, 1);
      if (language !== 'dictionary') add({ language: 'en', english, text: english }, 0);
    }
  }
  return [...found.values()];
}

/** Short, and neither a sentence nor a template. */
export function isLabel(english: string): boolean {
  return english.length <= 40 && english.split(' ').length <= 5 && !/[%$\n]|[^.][.?!]$/.test(english);
}
