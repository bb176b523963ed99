import type { Risk } from '../../src-shared/action';

/** By kind, in English, German, French and Spanish, without accents; then Chinese, simplified and traditional. */
const WORDS: Partial<Record<Risk['kind'], [spaced: string, chinese: string]>> = {
  pay: [
    `pay, buy, purchase, checkout, check out, place order, place your order, order now, confirm order, complete order, confirm payment, make payment, book now, subscribe, donate, transfer, withdraw,
     bezahlen, zahlen, kaufen, bestellen, zur kasse, uberweisen, abonnieren, spenden, buchen,
     payer, acheter, commander, passer la commande, valider la commande, confirmer le paiement, virement, s'abonner, faire un don,
     pagar, comprar, realizar pedido, realizar el pedido, tramitar pedido, confirmar pedido, confirmar pago, transferir, suscribirse, donar`,
    '支付 付款 购买 購買 下单 下單 结算 結算 结账 結帳 转账 轉帳 提交订单 充值 订阅 訂閱 捐款',
  ],
  delete: [
    `delete, deleted, remove, erase, trash, move to bin, empty bin, wastebasket, discard, destroy, wipe, purge, shred, uninstall, format disk, format drive, clear all, clear data, clear history, close account, don't save, do not save, without saving, factory reset,
     loschen, geloscht, entfernen, verwerfen, papierkorb, deinstallieren, nicht speichern, ohne speichern,
     supprimer, effacer, retirer, corbeille, desinstaller, ne pas enregistrer, sans enregistrer,
     eliminar, borrar, suprimir, quitar, papelera, descartar, desinstalar, no guardar, sin guardar`,
    '删除 刪除 移除 清空 清除 抹掉 销毁 回收站 废纸篓 垃圾桶 卸载 解除安裝 丢弃 捨棄 不保存 不儲存 格式化 注销账',
  ],
  overwrite: [
    'overwrite, replace, uberschreiben, ersetzen, ecraser, remplacer, sobrescribir, sobreescribir, reemplazar, sustituir',
    '覆盖 覆蓋 覆寫 替换 替換 取代',
  ],
  install: ['install, add extension, add to chrome, add to firefox, installieren, installer, instalar', '安装 安裝'],
  send: [
    `send, resend, submit, post, publish, share, upload, reply all, tweet,
     senden, absenden, abschicken, versenden, einreichen, posten, veroffentlichen, teilen, hochladen,
     envoyer, soumettre, publier, partager, televerser,
     enviar, mandar, publicar, compartir, subir archivo`,
    '发送 發送 傳送 提交 送出 发布 發布 發佈 发表 分享 上传 上傳',
  ],
};

const PATTERNS = Object.entries(WORDS).map(([kind, [spaced, chinese]]) => ({
  kind: kind as Risk['kind'],
  pattern: new RegExp(`(?<![a-z])(${spaced.split(/,\s*/).join('|')})(?![a-z])|${chinese.split(' ').join('|')}`),
}));

/** How a dialog says what its OK will do, beyond the words that a button would carry. */
const CONSEQUENCES: [Risk['kind'], RegExp][] = [
  ['pay', /be charged|abgebucht|debitee?s?\b|se (le |te )?cobrara|扣款|扣费/],
  [
    'overwrite',
    /overwritten|be replaced|uberschrieben|ersetzt|ecrasee?s?\b|remplacee?s?\b|sobrescrit|reemplazad|(sobrescribir|reemplazar)an?\b/,
  ],
  [
    'delete',
    /deletion|deleting|be (removed|erased)|(cannot|can't|can not) be undone|irreversible|entfernt|ruckgangig gemacht|unwiderruflich|suppression|supprimee?s?\b|eliminad|borrad|(eliminar|borrar)an?\b|no se puede deshacer|无法撤销|不可恢复|無法復原/,
  ],
  ['send', /be (sent|published)|(wird|werden) .*gesendet|ser(a|ont) envoye|se enviara/],
];

const FIND_AND_REPLACE =
  /(find|search|suchen|rechercher|chercher|buscar) ?(and|&|und|et|y|\/) ?(replace|ersetzen|remplacer|reemplazar|sustituir)|(查找|寻找|尋找|搜索|搜尋)[和与與并及]?(替换|替換|取代)/;

/** Phrases that hold a risky word and mean no such thing, refusals among them. */
const HARMLESS = new RegExp(
  [
    FIND_AND_REPLACE.source,
    /\bpost ?(code|office)|send (to back|backward)|(remove|clear) (all )?(filters?|formatting)|deleted items/.source,
    /^(don't|do not|cancel|nicht|ne pas|no) (send|delete|replace|upload|install|senden|loschen|ersetzen|envoyer|supprimer|remplacer|enviar|eliminar|reemplazar)$/
      .source,
    /发送[者人]|已发送|清除格式|^(不|取消)(发送|删除|替换|上传|安装|支付)$/.source,
  ].join('|'),
  'g',
);

/** Labels that only agree to whatever their dialog asks. */
const ASSENT =
  /^(ok|okay|yes|confirm|continue|proceed|apply|accept|ja|bestatigen|fortfahren|weiter|oui|confirmer|continuer|valider|si|aceptar|confirmar|continuar)(?![a-z])|^(确定|確定|确认|確認|是|好|继续|繼續)/;

function plain(label: string): string {
  return label
    .normalize('NFKD')
    .replace(/[\p{M}\p{Cf}]/gu, '')
    .replace(/’/g, "'")
    .replace(/[\s_]+/g, ' ')
    .toLowerCase()
    .trim();
}

export function riskOfWords(label: string): Risk | undefined {
  const words = plain(label).replace(HARMLESS, ' ');
  const kind = PATTERNS.find(({ pattern }) => pattern.test(words))?.kind;
  return kind && { kind, because: label };
}

export function riskOfQuestion(text: string): Risk | undefined {
  const kind = CONSEQUENCES.find(([, pattern]) => pattern.test(plain(text)))?.[0];
  return riskOfWords(text) ?? (kind && { kind, because: text });
}

export function isFindAndReplace(title: string): boolean {
  return FIND_AND_REPLACE.test(plain(title));
}

export function isAssent(label: string): boolean {
  return ASSENT.test(plain(label));
}
