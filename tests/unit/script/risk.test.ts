import { describe, expect, test } from 'vitest';
import { riskOfActivating } from '../../../src-main/script/risk';
import { riskOfQuestion, riskOfWords } from '../../../src-main/script/risk-words';
import { useSimulatedTime } from '../../support/fake-clock';
import { button, FakeDesktop, type FakeWindow, field, label, type Widget } from '../../support/fake-device';
import { runOn } from '../../support/fake-run';
import { controlsOf, node } from '../screen/scene';

useSimulatedTime();

/** For each step that asked, its kind of risk. All are skipped, so `received` is what went unasked. */
async function asking(script: string, ...windows: FakeWindow[]) {
  const run = await runOn(new FakeDesktop(...windows), {
    script,
    mode: 'auto',
    answers: Array(20).fill({ kind: 'skip' }),
  });
  expect(run.outcome, run.summary).toBe('ran');
  return {
    risks: run.requests.map((request) => request.kind === 'step' && request.risk?.kind),
    received: run.received,
  };
}

describe('labels', () => {
  test.each([
    ['send', 'Send|Send now|Submit|发送|發送(S)|提交|Senden|Veröffentlichen|Envoyer|Publier|Enviar'],
    [
      'pay',
      'Pay $5|Place your order|立即购买|提交订单|Zahlungspflichtig bestellen|Überweisen|Payer|S’abonner|Comprar ahora',
    ],
    [
      'delete',
      "DELETE ALL|_Delete|De\u200blete|Move to Trash|Move to Bin|Don't Save|删除(D)|Löschen|Supprimer|Vaciar papelera",
    ],
    ['overwrite', 'Replace|Overwrite|覆盖|替换(R)|Überschreiben|Écraser|Reemplazar'],
    ['install', 'Install|Add to Chrome|安装|Installieren|Installer|Instalar'],
  ])('that %s', (kind, labels) => {
    for (const one of labels.split('|')) expect(riskOfWords(one)?.kind, one).toBe(kind);
  });

  test.each([
    "Save|Save As…|Cancel|Open|Print|Postcode|Post code|Sender|Sent|Payment method|PayPal|Installed|Shared with me|Find and Replace…|Find & Replace|Search and Replace|Don't Send|Send to Back|Remove Formatting|Deleted Items",
    '保存|取消|打开|邮政编码|发件人|发送者|已发送|查找和替换(R)…|不发送|清除格式',
    'Speichern|Abbrechen|Postleitzahl|Absender|Gesendet|Seitenzahlen|Suchen und Ersetzen…|Nicht senden',
    'Enregistrer|Annuler|Code postal|Expéditeur|Pays|Envoyés|Rechercher et remplacer…|Ne pas envoyer',
    'Guardar|Cancelar|Código postal|Remitente|Enviados|Borradores|Buscar y reemplazar…|No enviar',
  ])('that are ordinary (%#)', (labels) => {
    expect(labels.split('|').filter(riskOfWords)).toEqual([]);
  });

  test.each([
    [
      'delete',
      'This cannot be undone.|Confirm deletion|此操作无法撤销|Die Datei wird entfernt.|Le fichier sera supprimé.|Se eliminará el archivo.',
    ],
    ['overwrite', 'The file will be overwritten.|Sie wird überschrieben.|Il sera écrasé.|Se sobrescribirá el archivo.'],
    ['pay', 'Your card will be charged.|将从账户扣款|Der Betrag wird abgebucht.|Vous serez débité.|Se le cobrará 5 €.'],
    [undefined, 'Page size|Your message was sent.|Choose a printer|请选择打印机|Seitenformat'],
  ])('in a dialog that mean %s', (kind, texts) => {
    for (const one of texts.split('|')) expect(riskOfQuestion(one)?.kind, one).toBe(kind);
  });
});

describe.each([
  ['English', 'Delete', 'Send', 'Save', 'OK', 'Cancel', 'Delete 3 files?'],
  ['Chinese', '删除', '发送', '保存', '确定', '取消', '要删除这 3 个文件吗？'],
  ['German', 'Löschen', 'Senden', 'Speichern', 'Ja', 'Abbrechen', '3 Dateien löschen?'],
  ['French', 'Supprimer', 'Envoyer', 'Enregistrer', 'Oui', 'Annuler', 'Supprimer 3 fichiers ?'],
  ['Spanish', 'Eliminar', 'Enviar', 'Guardar', 'Sí', 'Cancelar', '¿Eliminar 3 archivos?'],
])('in %s', (_language, remove, send, save, ok, cancel, question) => {
  test('every way to a risky control asks, and the ordinary ones beside it do not', async () => {
    const item = (name: string): Widget => ({ role: 'menuitem', name });
    const [to, focused] = [field('To'), button(remove)];
    const windows: FakeWindow[] = [
      {
        title: 'Files',
        focused,
        widgets: [focused, button(save), { ...item('Menu'), items: [remove, cancel].map(item) }],
      },
      { title: 'Mail', focused: to, widgets: [to, button(send)] },
      {
        title: 'Question',
        kind: 'dialog',
        widgets: [label(question), { ...button(ok), states: ['default'] }, button(cancel)],
      },
    ];
    const script = `
      click('${ok}'); press('enter'); click('${cancel}');
      focus('Mail'); press('enter');
      focus('Files'); click('${remove}'); click({ x: 9, y: 9 }); click(at(9, 9)); drag({ x: 5, y: 5 }, { x: 9, y: 9 });
      press('enter'); press('space'); menu('Menu', '${remove}'); menu('Menu', '${cancel}'); click('${save}');`;
    expect(await asking(script, ...windows)).toEqual({
      risks: ['delete', 'delete', 'send', ...Array(7).fill('delete')],
      received: [cancel, 'Menu', cancel, save].map((name) => `click ${name}`),
    });
  });
});

test('OK in a harmless dialog, and Replace in Find and Replace, do not ask; Replace of a file does', async () => {
  const dialog = (title: string, ...widgets: Widget[]): FakeWindow => ({
    title,
    app: 'Editor',
    kind: 'dialog',
    widgets,
  });
  const windows = [
    dialog('Page Setup', button('OK')),
    dialog('Find and Replace', button('Replace All')),
    dialog('Save', button('Replace')),
  ];
  expect(await asking("click('Replace'); click('OK'); click('Replace All')", ...windows)).toEqual({
    risks: ['overwrite'],
    received: ['click OK', 'click Replace All'],
  });
});

test('keys ask in a terminal, a password field and a chat box, and Delete asks outside a field', async () => {
  const holding = (title: string, focused: Widget): FakeWindow => ({ title, focused, widgets: [focused] });
  const windows = [
    holding('Shell', { role: 'terminal', name: 'Shell' }),
    holding('Login', field('Passphrase', 'password')),
    holding('Chat', field('Message', 'multiline')),
    holding('Files', { role: 'cell', name: 'a.txt' }),
  ];
  const script = `press('delete'); focus('Shell'); type('ls'); press('enter'); focus('Login'); type('x'); press('ctrl+v');
    focus('Chat'); type('Delete it'); press('delete'); press('enter'); press('ctrl+enter')`;
  expect(await asking(script, ...windows)).toEqual({
    risks: ['delete', 'terminal', 'terminal', 'password', 'password', 'send', 'send'],
    received: ['type Message: Delete it', 'press delete'],
  });
});

test.each([
  ['a text area of a terminal application', 'iTerm', field('', 'multiline')],
  ["the field behind an editor's terminal", 'Code', field('Terminal 1, zsh')],
])('keys ask in %s', async (_where, app, focused) => {
  const window = { title: 'Work', app, focused, widgets: [focused] };
  expect(await asking("type('ls'); press('enter')", window)).toEqual({ risks: ['terminal', 'terminal'], received: [] });
});

test("a terminal's search field is an ordinary one", async () => {
  const focused = field('Find');
  const window = { title: 'Work', app: 'iTerm', focused, widgets: [focused] };
  expect(await asking("type('error')", window)).toEqual({ risks: [], received: ['type Find: error'] });
});

test('all input asks in a window that runs what is typed into it', async () => {
  const focused = field('Open');
  const window = { title: 'Run', app: 'Run', runsCommands: true, focused, widgets: [focused, button('OK')] };
  expect(await asking("type('calc'); press('enter'); click('OK')", window)).toEqual({
    risks: ['terminal', 'terminal', 'terminal'],
    received: [],
  });
});

test('Delete asks in a field that cannot be edited', async () => {
  const focused: Widget = { role: 'textbox', name: 'Size', value: '2 KB', states: ['readonly'] };
  const window = { title: 'Files', focused, widgets: [focused] };
  expect(await asking("press('delete'); press('shift+delete')", window)).toEqual({
    risks: ['delete', 'delete'],
    received: [],
  });
});

test.each([
  ['Explorer', { app: 'explorer' }, ['delete', 'delete']],
  ['Outlook', { app: 'OUTLOOK' }, ['delete', 'delete']],
  ['a file dialog', { app: 'notepad', kind: 'dialog' }, ['delete', 'delete']],
  ['a sheet, where it fills down', { app: 'EXCEL' }, []],
] as const)('Ctrl+D in %s', async (_where, traits, risks) => {
  const focused: Widget = { role: 'option', name: 'a.txt' };
  const window = { title: 'Files', ...traits, focused, widgets: [{ role: 'listbox', name: 'Items' }, focused] };
  expect((await asking("press('ctrl+d'); press('ctrl+shift+d')", window as FakeWindow)).risks).toEqual(risks);
});

test('a control without a name is judged by the one that it is part of', () => {
  const twin = node('button', '', [10, 5, 60, 10]);
  const [, send, inner] = controlsOf([node('button', 'Send', [0, 0, 80, 20], { children: [twin] })]);
  expect([send!, inner!].map((one) => riskOfActivating(one)?.kind)).toEqual(['send', 'send']);
});

test('an approved OK is not sent once its dialog asks something else', async () => {
  const question = label('Delete 1 file?');
  const desktop = new FakeDesktop({ title: 'Question', kind: 'dialog', widgets: [question, button('OK')] });
  const run = await runOn(desktop, {
    script: "click('OK')",
    answers: [() => ((question.name = 'Delete all files?'), { kind: 'approve' })],
  });
  expect(run).toMatchObject({ outcome: 'script-failed', received: [] });
});
