type Open = 'brace' | 'template' | 'tag' | 'children';

const NAME = /<([A-Za-z][\w.:-]{0,80}(?=[\s>])|(?=>))/y;
const CLOSING = /<\/([\w.:-]{0,80})\s{0,40}>/g;
const END_OF_TEXT = /[<{]|$/g;

/** What is open at a place of a script: braces, the `${` of templates, and elements of JSX. */
export class Nesting {
  private readonly open: Open[] = [];
  /** A cast and a type parameter look like a tag that nothing closes. */
  private readonly closed: ReadonlySet<string | undefined>;

  constructor(
    private readonly text: string,
    hasJsx: boolean,
  ) {
    this.closed = new Set(hasJsx ? [...text.matchAll(CLOSING)].map(([, name]) => name) : []);
  }

  enter(what: 'brace' | 'template'): void {
    this.open.push(what);
  }

  /** At a `}`: whether it leads back into a template. */
  leave(): boolean {
    return this.open.pop() === 'template';
  }

  /** Where the lexer goes on, if the text or a mark of an element is at this offset. */
  pastMarkup(at: number, startsExpression: () => boolean): number | undefined {
    const { text, open } = this;
    const inner = open.at(-1);
    if (inner === 'children') {
      END_OF_TEXT.lastIndex = at;
      const end = END_OF_TEXT.exec(text)?.index ?? text.length;
      if (end > at || text[at] === '{') return end > at ? end : undefined;
      if (text[at + 1] === '/') {
        open.pop();
        return text.indexOf('>', at) + 1 || text.length;
      }
      open.push('tag');
      return at + 1;
    }
    if (inner === 'tag') {
      // That of `<List<Item>>` and `<List<Item> …` ends a type.
      if (text[at] !== '>' || /\w<[\w.[\]]+$/.test(text.slice(Math.max(0, at - 80), at)))
        return undefined;
      open.pop();
      if (text[at - 1] !== '/') open.push('children');
      return at + 1;
    }
    if (text[at] !== '<') return undefined;
    NAME.lastIndex = at;
    const name = NAME.exec(text)?.[1];
    if (name === undefined || !this.closed.has(name) || !startsExpression()) return undefined;
    open.push('tag');
    return at + 1;
  }
}
