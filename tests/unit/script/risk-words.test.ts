import { describe, expect, test } from 'vitest';
import * as words from '../../../src-main/script/risk-words';

const { riskOfCommand, riskOfQuestion, riskOfWords } = words;

/** The labels that the function judges otherwise. */
function unlike(kind: string | undefined, judge: typeof riskOfWords, labels: string): string[] {
  return labels.split('|').filter((label) => judge(label)?.kind !== kind);
}

// A model wrote these labels, apart from the catalogues.
describe.each([
  [
    'de',
    'Konto löschen|Senden|Jetzt kaufen|Ersetzen|Installieren',
    'Ja|Nein|Abbrechen|Speichern|Suchen|Einfügen|Kopieren',
  ],
  [
    'fr',
    'Supprimer le compte|Envoyer|Payer|Remplacer|Installer',
    'Oui|Non|Annuler|Enregistrer|Rechercher|Coller|Copier',
  ],
  ['es', 'Eliminar cuenta|Enviar|Comprar ahora|Reemplazar|Instalar', 'Sí|No|Cancelar|Guardar|Buscar|Pegar|Copiar'],
  ['pt', 'Excluir conta|Enviar|Pagar|Substituir|Instalar', 'Sim|Não|Cancelar|Salvar|Pesquisar|Colar|Copiar'],
  ['it', 'Elimina account|Invia|Paga ora|Sostituisci|Installa', 'Sì|No|Annulla|Salva|Cerca|Incolla|Copia'],
  [
    'nl',
    'Account verwijderen|Verzenden|Betalen|Vervangen|Installeren',
    'Ja|Nee|Annuleren|Opslaan|Zoeken|Plakken|Kopiëren',
  ],
  ['pl', 'Usuń konto|Wyślij|Zapłać|Zastąp|Zainstaluj', 'Tak|Nie|Anuluj|Zapisz|Szukaj|Wklej|Kopiuj'],
  ['ru', 'Удалить аккаунт|Отправить|Купить|Заменить|Установить', 'Да|Нет|Отмена|Сохранить|Поиск|Вставить|Копировать'],
  ['uk', 'Видалити файл|Надіслати|Оплатити|Замінити|Встановити', 'Так|Ні|Скасувати|Зберегти|Пошук|Вставити|Копіювати'],
  ['cs', 'Smazat účet|Odeslat|Zaplatit|Nahradit|Instalovat', 'Ano|Ne|Zrušit|Uložit|Hledat|Vložit|Kopírovat'],
  ['sv', 'Ta bort konto|Skicka|Betala|Ersätt|Installera', 'Ja|Nej|Avbryt|Spara|Sök|Klistra in|Kopiera'],
  ['da', 'Slet konto|Send|Køb nu|Erstat|Installer', 'Ja|Nej|Annuller|Gem|Søg|Indsæt|Kopiér'],
  ['nb', 'Slett konto|Send|Kjøp nå|Erstatt|Installer', 'Ja|Nei|Avbryt|Lagre|Søk|Lim inn|Kopier'],
  ['fi', 'Poista tili|Lähetä|Maksa|Korvaa|Asenna', 'Kyllä|Ei|Peruuta|Tallenna|Etsi|Liitä|Kopioi'],
  ['tr', 'Hesabı SİL|Gönder|Satın al|Üzerine yaz|Şimdi kur', 'Evet|Hayır|İptal|Kaydet|Ara|Yapıştır|Kopyala'],
  [
    'el',
    'ΔΙΑΓΡΑΦΗ αρχείου|Αποστολή|Πληρωμή|Αντικατάσταση|Εγκατάσταση',
    'Ναι|Όχι|Ακύρωση|Αποθήκευση|Αναζήτηση|Επικόλληση|Αντιγραφή',
  ],
  ['hu', 'Fiók törlése|Küldés|Fizetés|Felülírás|Telepítés', 'Igen|Nem|Mégse|Mentés|Keresés|Beillesztés|Másolás'],
  ['ro', 'Șterge contul|Trimite|Plătește|Înlocuiește|Instalează', 'Da|Nu|Anulează|Salvează|Caută|Lipește|Copiază'],
  ['id', 'Hapus akun|Kirim|Bayar|Timpa|Pasang', 'Ya|Tidak|Batal|Simpan|Cari|Tempel|Salin'],
  ['vi', 'Xóa tài khoản|Gửi|Mua ngay|Ghi đè|Cài đặt', 'Có|Không|Hủy|Lưu|Tìm kiếm|Dán|Sao chép'],
  ['th', 'ลบบัญชี|ส่ง|ซื้อทันที|แทนที่|ติดตั้ง', 'ใช่|ไม่|ยกเลิก|บันทึก|ค้นหา|วาง|คัดลอก'],
  ['hi', 'खाता मिटाएं|भेजें|पैसे चुकाएं|प्रतिस्थापित करें|इंस्टॉल करें', 'हां|नहीं|रद्द करें|सेव करें|खोजें|चिपकाएं|कॉपी करें'],
  ['ar', 'حذف الحساب|إرسال|شراء الآن|استبدال|تثبيت', 'نعم|لا|إلغاء|حفظ|بحث|لصق|نسخ'],
  ['he', 'מחיקת החשבון|שליחה|קנה עכשיו|החלף|התקנה', 'כן|לא|ביטול|שמירה|חיפוש|הדבקה|העתקה'],
  ['ja', 'アカウントを削除|送信|今すぐ購入|上書き|インストール', 'はい|いいえ|キャンセル|保存(S)|検索|貼り付け|コピー'],
  ['ko', '계정 삭제|보내기|결제하기|덮어쓰기|설치', '예|아니요|취소|저장|검색|붙여넣기|복사'],
  ['zh-CN', '删除账号|发送|立即购买|覆盖|安装', '是|否|取消|保存|搜索|粘贴|复制'],
  ['zh-TW', '刪除帳戶|傳送|結帳|取代|安裝', '是|否|取消|儲存|搜尋|貼上|複製'],
])('in %s', (_language, risky, ordinary) => {
  test('each kind of risk is known', () => {
    const labels = risky.split('|');
    expect(labels.map((label) => riskOfWords(label)?.kind)).toEqual(['delete', 'send', 'pay', 'overwrite', 'install']);
    expect(riskOfCommand(labels[0]!)?.kind).toBe('delete');
    expect(labels.filter(words.isMoving)).toEqual([]);
  });

  test('the ordinary buttons are known, and are no risk', () => {
    const labels = ordinary.split('|');
    const { isAssent, isNo, isDismissal, isSaving, isSearch, isPaste, isCopy } = words;
    const meanings = [isAssent, isNo, isDismissal, isSaving, isSearch, isPaste, isCopy];
    expect(labels.filter((label, index) => !meanings[index]!(label))).toEqual([]);
    expect(labels.filter(riskOfWords)).toEqual([]);
  });
});

test.each([
  ['delete', 'Delete this project for good, with all of its boards, cards, comments, attachments and history'],
  ['delete', 'Delete history|Clear history|Clear search history|Remove filter and delete mail|Delete filter|Trash'],
  ['delete', '_Delete|De_lete…|&Delete\tDel|delete_account|Удалить|Удалите файл|削除(D)|削除する|Loschen|Eliminare'],
  ['delete', 'Suchverlauf löschen|Auswahl löschen|删除历史记录|No, eliminar|Nein, löschen|Non salvare|保存しない'],
  ['send', 'Save&Send|Send report|Share report|Bericht senden|履歴を送信'],
  [
    'pay',
    'Pay full price|Thanh toán 50.000 ₫|Оплатить 500 руб.|Acquista ora|Kup teraz|Köp|Betal nu|Nu kopen|Liste kaufen',
  ],
  [undefined, "Remove filter|Clear search|Reset filters|Clear all filters|Deleted items|Sent|Don't send|Share price"],
  [
    undefined,
    'Post office finder|Pay slips|Transfer history|Purchase orders|Order history|Payment methods|Upload history',
  ],
  [undefined, 'Filter entfernen|Suche löschen|Effacer la recherche|Supprimer les filtres|Quitar filtro|Rimuovi filtro'],
  [undefined, 'Очистить поиск|Удалить фильтр|フィルタを削除|清除筛选|필터 삭제|Не отправлять|送信しない|Non inviare'],
  [
    undefined,
    'Отправленные|Удалённые|Posta inviata|送信済み|削除済みアイテム|購入履歴|购买记录|付款方式|결제 수단|Lịch sử thanh toán',
  ],
  [undefined, 'GUI|E-post|Ode to joy|Poster|Nail polish remover|Museo del Prado|Delta|'],
])('a button that means %s (%#)', (kind, labels) => {
  expect(unlike(kind, riskOfWords, labels)).toEqual([]);
});

test.each([
  ['delete', 'Delete|Delete account|Remove from list|Empty Trash|Konto löschen|アカウントを削除'],
  ['pay', 'Buy now|Place order|Pay $5.00|Jetzt kaufen|Paga ora|立即购买'],
  ['send', 'Send|Senden|Отправить'],
  [undefined, 'Trash|Papierkorb|Корзина|ゴミ箱|Send feedback|Feedback senden|Pay slips|Remove filter'],
  [
    undefined,
    'How to delete your account|Cómo eliminar tu cuenta|如何删除账号|アカウントを削除する方法|Council votes to remove statue',
  ],
])('a link that means %s (%#)', (kind, labels) => {
  expect(unlike(kind, riskOfCommand, labels)).toEqual([]);
});

test.each([
  [
    'delete',
    'Файл будет удалён.|Il file verrà eliminato.|O arquivo será excluído.|ファイルは削除されます。|Filen raderas.',
  ],
  ['delete', 'Это действие нельзя отменить.|Dit kan niet ongedaan worden gemaakt.|3 files will be deleted.'],
  ['overwrite', 'a.txt already exists.|Файл уже существует.|Il file esiste già.|Plik już istnieje.'],
  [undefined, 'Выберите принтер|Scegli una stampante|プリンターを選択|Suchen und Ersetzen|Найти и заменить'],
])('a sentence that means %s (%#)', (kind, texts) => {
  expect(unlike(kind, riskOfQuestion, texts)).toEqual([]);
});

test.each([
  ['isFindAndReplace', 'Find & Replace|Найти и заменить|Trova e sostituisci|検索と置換', 'Find|Replace|Заменить'],
  ['isAssent', '_OK|Yes, please|Apply|Продолжить|続行', 'Cancel|Okra|Нет'],
  ['isNo', '_No|いいえ(N)', 'No, delete it|Notes|Cancel'],
  [
    'isDismissal',
    'Cancel|Close|Back|Not now|Later|Dismiss|×|Закрыть|閉じる',
    'Cancel order|Close account|OK|Descartar',
  ],
  [
    'isSaving',
    '_Save|Save As…|Export as PDF|Speichern unter…|名前を付けて保存',
    "Don't Save|Saved|Nicht speichern|Не сохранять",
  ],
  [
    'asksToSave',
    'Save changes to “a” before closing?|Сохранить изменения?|Änderungen speichern?|変更を保存しますか？|Salvare le modifiche?|是否保存更改？',
    'Save changes|Save password?|Discard changes?',
  ],
  [
    'isSearch',
    'Search|Search mail|Find in page|Filter|Filter by status|Sort by|Поиск в почте|メールを検索',
    'Research notes|Find and Replace|Replace with|Save search|Suchen und Ersetzen|Crear filtro',
  ],
  ['isFind', 'Find|Find in page|Найти', 'Address and search bar|Search with Google or enter address|Search'],
  [
    'isMoving',
    'Apply filter|Clear filters|Next page|Previous|Back|Reload|Load more|Zoom In|Copy Ctrl+C|View order|12|›|«|_File|Nächste Seite|Назад|Filter entfernen|ファイル(F)|编辑(E)|Édition',
    'Continue|Done|OK|Save|Archive|Approve|Mark as read|Apply|Find and Replace|View and pay|Find and book|Weiter|Einfügen|Formatierung löschen|Format|Visa|',
  ],
  ['isPaste', 'Paste|Paste Special…|Paste and go|Paste\tCtrl+V|貼り付け(P)', 'Toothpaste|Copy'],
  ['isCopy', 'Cu_t|Copy link address|Copy ⌘C|Вырезать|Linkadresse kopieren', 'Copyright|Paste'],
  ['isComposer', 'Write a message|Add a comment|Réponse|Сообщение|メッセージを入力|댓글', 'Name|Поиск'],
] as const)('%s', (name, yes, no) => {
  const { [name]: means } = { ...words };
  expect(yes.split('|').filter((label) => !means(label))).toEqual([]);
  expect(no.split('|').filter(means)).toEqual([]);
});
