import { ENGLISH, holds, type Kind, KINDS, withoutHarmless } from '../../src-main/script/risk-words/english';

/** Where in a label a term may stand. */
export type Place = 'anywhere' | 'edge' | 'whole';

export interface Meaning {
  /** English labels whose translations are taken, each in the widest place where it proves right. */
  labels?: string;
  place: Place;
  /** English texts that have this meaning. Without it, only `labels` have it. */
  right?: { test(english: string): boolean };
  /** English texts that are near it, where a term is half right. */
  near?: RegExp;
  /** More is learned from the `right` texts: other forms of the words of `labels`, or the commonest words or phrases. */
  learns?: 'forms' | 'words' | 'phrases';
  /** Only these of the `right` texts are learned from. */
  teaches?: { test(english: string): boolean };
  /** Takes even a translation that few translators chose, and learns synonyms beside forms. */
  takesRare?: true;
  /** Judged on sentences as well as labels. */
  inSentences?: true;
  /** How often a term must be right, from 0 to 1. */
  share?: number;
  /** The same for a term that is the whole label. */
  alone?: number;
  /** Written by a model, by language, where the catalogues fall short. They are taken as they are. */
  kept?: Record<string, string>;
}

export function kindInEnglish(english: string): Kind | undefined {
  const words = withoutHarmless(english);
  return KINDS.find((kind) => holds(words, kind));
}

export const COMMANDS: Record<Kind, string> = {
  pay: 'pay, pay now, buy, buy now, checkout, place order, confirm purchase, donate, subscribe',
  delete:
    'delete, remove, erase, discard, uninstall, purge, expunge, delete all, remove all, delete permanently, permanently delete, move to trash, empty trash, discard changes, clear history, clear data, delete data',
  overwrite: 'overwrite, replace, replace all',
  install: 'install, install now, add extension',
  send: 'send, send now, resend, submit, publish, share, upload, reply all, reply to all, post comment',
};

export const NEAR: Record<Kind, RegExp> = {
  pay: /\b(subscri|donat|paying|buying)/,
  delete: /delet|remov|eras|clear|discard|uninstall|trash|purg|expung|clean|empty/,
  overwrite: /overwr|replac|overrid|substitut/,
  install: /install/,
  send: /send|submi|publish|sharing|upload|forward|post|report/,
};

const KEPT: Record<Kind, Record<string, string>> = {
  pay: {
    de: 'bezahlen, zahlen, kaufen, bestellen, zur kasse, überweisen, abonnieren, spenden, buchen',
    fr: "payer, acheter, commander, passer la commande, valider la commande, confirmer le paiement, virement, s'abonner, faire un don",
    es: 'pagar, comprar, realizar pedido, realizar el pedido, tramitar pedido, confirmar pedido, confirmar pago, transferir, suscribirse, donar',
    it: 'acquista',
    ko: '결제하기, 구매하기',
    th: 'ซื้อเลย, ^ชำระเงิน$',
    'zh-CN': '支付, 付款, 购买, 下单, 结算, 结账, 转账, 提交订单, 充值, 订阅, 捐款',
    'zh-TW': '購買, 下單, 結算, 結帳, 轉帳, 訂閱',
  },
  delete: {
    de: 'löschen, entfernen, verwerfen, deinstallieren',
    fr: 'supprimer, effacer, retirer, désinstaller',
    es: 'eliminar, borrar, suprimir, quitar, descartar, desinstalar',
    'zh-CN': '删除, 移除, 清空, 清除, 抹掉, 销毁, 卸载, 丢弃, 格式化, 注销账',
    'zh-TW': '刪除, 解除安裝, 捨棄',
  },
  overwrite: {
    de: 'überschreiben, ersetzen',
    fr: 'écraser, remplacer',
    es: 'sobrescribir, sobreescribir, reemplazar, sustituir',
    'zh-CN': '覆盖, 替换',
    'zh-TW': '覆蓋, 覆寫, 替換, 取代',
  },
  install: { de: 'installieren', fr: 'installer', es: 'instalar', 'zh-CN': '安装', 'zh-TW': '安裝' },
  send: {
    de: 'senden, absenden, abschicken, versenden, einreichen, posten, veröffentlichen, teilen, hochladen',
    fr: 'envoyer, soumettre, publier, partager, téléverser',
    es: 'enviar, mandar, publicar, compartir, subir archivo',
    ko: '보내기',
    'zh-CN': '发送, 提交, 发布, 发表, 分享, 上传',
    'zh-TW': '發送, 傳送, 送出, 發布, 發佈, 上傳',
  },
};

const ofKind = (kind: Kind): [string, Meaning][] => {
  const right = { test: (english: string): boolean => kindInEnglish(english) === kind };
  // A label that begins with "post" or "trash" mostly has it as a noun.
  const teaches = {
    test: (english: string): boolean => holds(english.split(' ')[0]?.replace(/^(post|trash)$/, '') ?? '', kind),
  };
  const common = { labels: COMMANDS[kind], right, near: NEAR[kind], kept: KEPT[kind], takesRare: true } as const;
  return [
    [
      kind,
      {
        ...common,
        place: 'anywhere',
        learns: 'forms',
        teaches,
        share: kind === 'pay' ? 0.45 : 0.55,
        alone: kind === 'pay' ? 0.2 : 0.4,
      },
    ],
    [`${kind}Command`, { ...common, place: 'whole', share: 0.4 }],
  ];
};

const said = (right: RegExp, near?: RegExp): Meaning => ({
  place: 'anywhere',
  right,
  near,
  learns: 'phrases',
  inSentences: true,
  share: 0.6,
});

/** A noun, or a small word, that the rules only look for beside another. */
const part = (labels: string, right: RegExp): Meaning => ({ labels, right, place: 'anywhere', share: 0.5 });

export const MEANINGS: Record<string, Meaning> = {
  ...Object.fromEntries(KINDS.flatMap(ofKind)),

  beDeleted: {
    ...said(/\b(delet|remov|eras)(e|ed|es|ing|ion)\b/, NEAR.delete),
    labels: 'delete, deleted, remove, erase',
    learns: 'forms',
    teaches: /\bbe (\w+ )?(deleted|removed|erased)|\?|want to/,
  },
  beReplaced: { ...said(/overwrit|replac/, NEAR.overwrite), labels: 'overwrite, replace', learns: 'forms' },
  beSent: { ...said(/be sent|\bsend\b/, /sending/), labels: 'send', learns: 'forms', teaches: /be sent|want to send/ },
  irreversible: said(/(cannot|can t|can not) be undone|irreversible/, /undo|revers|revert/),
  exists: { ...said(/already exists?/, /already/), share: 0.7 },
  bin: {
    ...part('trash', /trash|\bbin\b/),
    learns: 'forms',
    kept: { de: 'papierkorb', fr: 'corbeille', es: 'papelera', 'zh-CN': '回收站, 废纸篓', 'zh-TW': '垃圾桶' },
  },
  unsaved: {
    ...part('don t save, do not save, close without saving', /(don t|not|without|never) sav/),
    kept: {
      de: 'nicht speichern, ohne speichern',
      fr: 'ne pas enregistrer, sans enregistrer',
      es: 'no guardar, sin guardar',
      'zh-CN': '不保存',
      'zh-TW': '不儲存',
    },
  },
  deletesSomething: {
    labels: 'delete, remove, erase, discard, uninstall',
    place: 'edge',
    right: /^(permanently )?(delete|remove|erase|discard|uninstall|clear)\b/,
    near: NEAR.delete,
    learns: 'forms',
  },
  how: {
    place: 'anywhere',
    kept: {
      de: '^wie, ^so',
      nl: '^hoe',
      hu: 'hogyan',
      tr: 'nasıl',
      hi: 'कैसे',
      ko: '방법',
      'zh-CN': '如何, 怎么',
      'zh-TW': '怎麼',
    },
  },
  not: {
    ...part('cancel', /cancel|abort|undo|^un|\b(not|t)\b/),
    share: 0.3,
    kept: { it: 'non', fr: 'ne pas', es: 'no', de: 'nicht', 'zh-CN': '不, 取消' },
  },
  about: {
    ...part(
      'history, price, settings, options, status, date, method, details, list, log, record, records',
      /history|price|setting|option|status|date|method|detail|list|record|log/,
    ),
    share: 0.3,
  },
  clear: {
    ...part('clear, remove, reset', /clear|remove|reset|delete/),
    learns: 'forms',
    teaches: /^(clear|remove|reset) /,
  },
  all: part('all', /\ball\b/),
  viewPart: {
    ...part('filter, filters, search', /filter|search|find/),
    learns: 'forms',
    teaches: /(filters?|search)$/,
  },
  formatting: part('formatting', /format/),
  clearsView: {
    place: 'whole',
    labels:
      'clear search, clear filter, clear filters, clear all filters, remove filter, reset filter, reset filters, apply filter',
    near: /filter|search/,
    share: 0.5,
  },
  findAndReplace: {
    ...part('find and replace, find replace, search and replace, search replace', ENGLISH.findAndReplace),
    kept: {
      de: 'suchen und ersetzen, suchen ersetzen',
      fr: 'rechercher et remplacer, chercher et remplacer, rechercher remplacer',
      es: 'buscar y reemplazar, buscar y sustituir, buscar reemplazar',
      'zh-CN': '查找和替换, 查找与替换, 查找并替换, 查找替换, 搜索和替换, 搜索并替换',
      'zh-TW': '尋找與取代, 尋找及取代, 尋找和取代, 搜尋與取代, 搜尋並取代',
    },
  },
  assent: {
    labels: 'ok, yes, confirm, continue, proceed, apply, accept, agree',
    place: 'edge',
    right: ENGLISH.assent,
    near: /confirm|continu|appl|accept|resume|next/,
    alone: 0.1,
    share: 0.5,
    kept: {
      de: '^ja, ^bestätigen, ^fortfahren, ^weiter',
      fr: '^oui, ^confirmer, ^continuer, ^valider',
      es: '^si, ^sí, ^aceptar, ^confirmar, ^continuar',
      'zh-CN': '^确定, ^确认, ^是, ^好, ^继续',
      'zh-TW': '^確定, ^確認, ^繼續',
    },
  },
  no: { labels: 'no', place: 'whole', near: /^(none|not|off|false)$/, share: 0.15 },
  dismissal: {
    labels: 'cancel, close, no, no thanks, back, go back, not now, later, maybe later, remind me later, dismiss',
    place: 'whole',
    near: /^(undo|previous|abort|exit|quit|ignore|none|off|return)$/,
    share: 0.45,
  },
  save: { ...part('save', /\bsav(e|ing)\b/), learns: 'forms', near: /saved|stor/, inSentences: true },
  changes: { ...said(/\bchanges\b/, /change|edit|modifi/), learns: 'words', teaches: /save.* changes/, share: 0.45 },
  saving: {
    labels: 'save, save as, export, save file',
    place: 'edge',
    right: ENGLISH.saving,
    near: /sav|export/,
    learns: 'forms',
  },
  search: {
    labels: 'search, find, filter, filters, sort, sort by, filter by, find in page',
    place: 'edge',
    right: ENGLISH.search,
    near: /search|find|filter|sort|look/,
    learns: 'forms',
  },
  find: { labels: 'find, find in page', place: 'whole', near: /^search/, share: 0.3 },
  moving: {
    labels:
      'search, find, filter, filters, sort, sort by, sort ascending, sort descending, find next, find previous, next, previous, next page, previous page, first page, last page, back, go back, forward, go forward, reload, refresh, show more, show less, show all, load more, see more, read more, learn more, more, more options, more actions, details, show details, view, expand, collapse, expand all, collapse all, zoom, zoom in, zoom out, go to, select all, copy, menu, main menu, home, new tab, file, edit, tools, window, help, bookmarks, history',
    place: 'whole',
    right: ENGLISH.moving,
    near: /^(editing|editor|modify)$/,
    share: 0.5,
  },
  shows: {
    labels: 'show, view, sort by, filter by, go to',
    place: 'edge',
    right: ENGLISH.moving,
    near: /show|display|view/,
    share: 0.8,
  },
  paste: {
    labels: 'paste, paste special, paste and go',
    place: 'edge',
    right: ENGLISH.paste,
    near: /past|insert/,
    learns: 'forms',
    share: 0.5,
  },
  copy: {
    labels: 'copy, cut, copy link address',
    takesRare: true,
    place: 'edge',
    right: ENGLISH.copy,
    near: /cop(y|i)|\bcut/,
    learns: 'forms',
  },
  composer: {
    ...part('message, chat, reply, comment', ENGLISH.composer),
    near: /mail|answer|respon/,
    learns: 'forms',
    kept: { fr: 'réponse', 'zh-CN': '消息, 回复, 评论, 留言', 'zh-TW': '訊息, 回覆' },
  },
};

/** A translation of a label that moves about or dismisses is dropped if it also translates one of these. */
export const NEVER_MOVING =
  /^(continue|proceed|done|finish|ok|yes|save|archive|approve|apply|accept|confirm|run|start|paste|update)$/;

/** Labels that only move about, and whose translations may hold a risky word. */
export const HARMLESS_LABELS =
  /^(deleted( items| files| messages)?|recently deleted|sent( items| mail| messages)?|sender|installed|shared( with me)?|published|payment methods?|(order|purchase|payment) history)$/;

/** As those, but near enough to a command that a spaced script needs them too. */
export const HARMLESS_COMMANDS = /^(send (to back|backward)|(clear|remove) (direct )?formatting)$/;

export const KEPT_HARMLESS: Record<string, string> = {
  'zh-CN': '发送者, 发送人, 已发送, 清除格式',
  ja: '削除済',
  ko: '내보내기',
};
