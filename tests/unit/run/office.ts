import { button, FakeDesktop, field, label, type Widget } from '../../support/fake-device';
import type { Written } from '../../support/fake-model';

/** One window. A, B, C, Delete and Send each leave a line such as "A done", Next turns the page, and Dead does nothing. */
export function office(): FakeDesktop {
  const page = label('Page 1');
  const leaving = (name: string): Widget => button(name, () => widgets.push(label(`${name} done`)));
  const widgets: Widget[] = [
    ...['A', 'B', 'C', 'Delete', 'Send'].map(leaving),
    button('Dead'),
    button('Next', () => (page.name = `Page ${Number(page.name.slice(5)) + 1}`)),
    field('Name'),
    { ...field('Locked'), isDeaf: true },
    page,
  ];
  return new FakeDesktop({ title: 'Office', widgets });
}

/** A subtask that clicks this button and checks its line. */
export function clicking(name: string, more: Written = {}): Written {
  return {
    goal: name,
    done_when: `${name} is done.`,
    code: `click('${name}')`,
    check: `exists('${name} done')`,
    ...more,
  };
}
