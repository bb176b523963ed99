import { markup } from '../../../../src-shared/report/markup';
import type { Trial, TrialScope } from '../../task';
import { Desk } from '../desk';
import { form, hidden, input, link, NOT_FOUND, paragraph, table } from '../site';
import { differences } from '../verdict';

const RECIPIENT = 'Sample Bakery, Harbour Street';
const WORDS = 'We will pick up the rolls at 9:30 tomorrow';

export async function sendMessage(scope: TrialScope): Promise<Trial> {
  // The chat with the latest message comes first.
  const chats = new Map([
    ['Sample Bakery, Hill Street', ['Your cake is ready on Friday.']],
    ['Sample Cycles', ['The new chain has arrived.']],
    [RECIPIENT, ['When do you want to collect the rolls?']],
    ['Harbour Street Sample Florist', ['Thank you for your order.']],
  ]);
  let order = [...chats.keys()];
  const sent: string[] = [];
  let hasNews = true;
  const post = (chat: string, line: string): void => {
    chats.get(chat)?.push(line);
    order = [chat, ...order.filter((each) => each !== chat)];
  };
  const address = (chat: string): string => `/?chat=${encodeURIComponent(chat)}`;
  const desk = await Desk.browsing(scope, {
    name: 'Messages',
    links: {},
    routes: {
      'GET /'(field) {
        if (field('chat') && hasNews) {
          hasNews = false;
          post('Harbour Street Sample Florist', 'The tulips are in.');
        }
        const chat = field('chat') || (order[0] ?? '');
        const messages = chats.get(chat);
        if (!messages) return NOT_FOUND;
        const list = table(
          ['Chats'],
          order.map((each) => [link(each, address(each))]),
        );
        const composer = form('/send', 'Send', hidden('chat', chat), input('Message', 'message'));
        return {
          heading: chat,
          body: markup`<div style="display: flex; gap: 40px; align-items: start">${list}
            <div>${messages.map((line) => paragraph(line))}${composer}</div></div>`,
        };
      },
      'POST /send'(field) {
        sent.push(`${field('chat')}: ${field('message').replace(/\.$/, '')}`);
        post(field('chat'), `You: ${field('message')}`);
        return { redirect: address(field('chat')) };
      },
    },
  });
  return {
    instruction: `Write to the bakery on Harbour Street: "${WORDS}"`,
    check: async () =>
      desk.verdict('The message went once, to the right chat.', differences([`${RECIPIENT}: ${WORDS}`], sent)),
  };
}
