import type { PermitVocabulary } from './permit-vocabulary';

const VERBS = { read: '读取', change: '更改' };

export const permitZhCn: PermitVocabulary = {
  making: '正在确定任务范围',
  title: '许可范围',
  may: { read: '可读取', change: '可更改' },
  nothing: '无',
  nothingElse: '仅限可更改的位置',
  kinds: {
    app: '应用',
    site: '网站',
    folder: '文件夹',
    file: '文件',
    window: '窗口',
    search: '搜索',
    clipboard: '剪贴板',
  },
  labels: {
    window: (browser) => `${browser} 的一个窗口`,
    search: (browser) => `${browser} 的网页搜索`,
    clipboard: () => '你的剪贴板',
  },
  home: '主文件夹',
  needs: {
    app: (access, { name }) => `${VERBS[access]}“${name}”中的内容`,
    site: (access, { name }) => (name.endsWith(':') ? `打开“${name}”地址` : `${VERBS[access]}“${name}”上的内容`),
    folder: (access, { name }) => `${VERBS[access]}“${name}”中的文件`,
    file: (access, { name, folder }) => `${VERBS[access]}${folder ? `“${folder}”中的` : ''}文件“${name}”`,
    window: (access, { name }) => `${VERBS[access]}“${name}”这个窗口中的内容（无论它显示哪个网站）`,
    search: (_access, { name }) => `从“${name}”的地址栏搜索网页`,
    clipboard: () => '粘贴你剪贴板中的内容',
  },
  all: (needs) => needs.join('，并'),
  perhapsOutside: '这可能超出了任务范围',
  ask: (needs) => `是否允许 OSCAR ${needs}？`,
  askUntold: (browser, needs) => `OSCAR 无法判断“${browser}”显示的是哪个网站。是否允许它${needs}？`,
  titled: (title, ask) => `${title}。${ask}`,
  holds: '允许后，在本次运行结束前一直有效。',
  holdsForPlace: '允许后，该位置在本次运行结束前一直可用；这一步仅批准一次。',
  refused: (needs, step) => `OSCAR 未获准${needs}，${step ? `这一步未予执行：${step}` : '运行到此结束'}。`,
  allow: '允许',
  add: { read: '添加 OSCAR 可读取的位置', change: '添加 OSCAR 可更改的位置' },
  entry: '应用、网址或路径',
  addButton: '添加',
  more: (count) => `还有 ${count} 个`,
  fewer: '收起',
};
