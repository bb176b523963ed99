/** HTML that is safe as it stands. Anything else that goes into the `markup` template is escaped. */
export class Markup {
  constructor(readonly source: string) {}
}

export type Content = Markup | string | number | false | undefined | readonly Content[];

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (typeof content === 'object') return content.map(sourceOf).join('');
  if (content === undefined || content === false) return '';
  return String(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function markup(fixed: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(fixed.reduce((source, part, index) => source + sourceOf(contents[index - 1]) + part));
}
