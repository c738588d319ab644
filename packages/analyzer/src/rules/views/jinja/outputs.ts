import type { TemplateTag } from '@bug-hunter/code-index/internal';
import { Expressions, into, unquote } from './expressions.js';
import type { Arguments, Datum } from './expressions.js';

export interface Template {
  path: string;
  tags: readonly TemplateTag[];
  /** It holds HTML, and not only text or settings. */
  isPage: boolean;
}

/** A place where a part of the data reaches the page unescaped. */
export interface Output extends Datum {
  path: string;
  tag: TemplateTag;
  /** `script`: it is escaped for HTML, but stands where a script has code. */
  cause: 'marked' | 'block' | 'environment' | 'script';
}

interface Frame {
  /** The statement that opened it. */
  name: string;
  names: Map<string, readonly Datum[]>;
  off: 'block' | 'environment' | undefined;
  /** Nothing in it is written as it is. */
  isMuted: boolean;
}

interface Macro {
  template: Template;
  at: number;
}

/** Words for one rendering. Templates that include each other would otherwise never end. */
const MAX_WORDS = 200_000;
const MAX_OUTPUTS = 1000;
const MAX_NESTING = 12;
const SCOPES = /^(?:for|with|autoescape|filter|block|macro|blocktrans|blocktranslate)$/;

/** Walks a template, and those that it includes or extends, as a rendering would. */
export class Outputs {
  readonly found: Output[] = [];
  readonly reached: Set<Template> = new Set();
  isExhausted: boolean = false;

  private readonly macros: Map<string, Macro> = new Map();
  /** The blocks that a child has replaced. */
  private readonly replaced: Map<string, Template> = new Map();
  private readonly active: Set<TemplateTag> = new Set();
  private readonly outer: Frame[] = [];
  private frame: Frame;
  private spent: number = 0;

  constructor(
    template: Template,
    escapes: boolean,
    private readonly find: (name: string, from: string) => Template | undefined,
  ) {
    const off = escapes ? undefined : 'environment';
    this.frame = { name: '', names: new Map(), off, isMuted: false };
    this.walk(template, 0);
  }

  read(name: string): readonly Datum[] {
    const frame = this.frame.names.has(name)
      ? this.frame
      : this.outer.findLast(({ names }) => names.has(name));
    return frame?.names.get(name) ?? [{ fields: [name] }];
  }

  /** Runs the macro of this name, if there is one. */
  call(name: string, given: Arguments): void {
    const macro = this.macros.get(name);
    const tag = macro?.template.tags[macro.at];
    if (!macro || !tag || this.frame.isMuted || this.spent > MAX_WORDS) return;
    this.spent += tag.words.length;
    const parameters = tag.words.filter(
      (word, at) => /^[(,]$/.test(tag.words[at - 1] ?? '') && /^[a-z_]/i.test(word),
    );
    const names: Arguments = new Map(
      parameters.map((word, at) => [word, given.get(word) ?? given.get(`${at}`) ?? []]),
    );
    this.enter(tag, names, macro.template, macro.at + 1);
  }

  private enter(tag: TemplateTag, names: Arguments, template: Template, from: number): void {
    if (this.active.has(tag) || this.active.size >= MAX_NESTING) return;
    const { frame, outer } = this;
    const depth = outer.length;
    this.active.add(tag);
    this.open({ name: '', names });
    this.walk(template, from);
    this.active.delete(tag);
    outer.length = depth;
    this.frame = frame;
  }

  private open(frame: Partial<Frame>): void {
    this.outer.push(this.frame);
    this.frame = { ...this.frame, names: new Map(), ...frame };
  }

  private walk(template: Template, from: number): void {
    this.reached.add(template);
    let parent: TemplateTag | undefined;
    for (let at = from, tag = template.tags[at]; tag; tag = template.tags[++at]) {
      // A deep stack makes each name slower to find, so it costs more.
      this.spent += tag.words.length + (this.outer.length >> 4);
      this.isExhausted ||= this.spent > MAX_WORDS || this.found.length > MAX_OUTPUTS;
      if (this.isExhausted) return;
      const [name = ''] = tag.words;
      if (tag.kind === 'output')
        this.write(template, tag, new Expressions(tag.words, this).value());
      else if (name === 'extends') parent = tag;
      else if (name === `end${this.frame.name}`) this.frame = this.outer.pop() ?? this.frame;
      else if (name === 'endmacro' && from > 0) return;
      else this.statement(template, tag, at);
    }
    const extended = parent && this.named(parent, template);
    if (!parent || !extended) return;
    const keepsParent = template.tags.some(({ words }) => words.includes('super'));
    for (const { words } of keepsParent ? [] : template.tags) {
      const [name, block = ''] = words;
      if (name === 'block' && !this.replaced.has(block)) this.replaced.set(block, template);
    }
    this.enter(parent, new Map(), extended, 0);
  }

  private named({ words }: TemplateTag, { path }: Template): Template | undefined {
    const name = unquote(words[1]);
    return name === undefined ? undefined : this.find(name, path);
  }

  private write({ path }: Template, tag: TemplateTag, data: readonly Datum[]): void {
    if (this.frame.isMuted) return;
    for (const datum of data) {
      const cause = datum.isSafe ? 'marked' : this.frame.off;
      if (cause) this.found.push({ ...datum, path, tag, cause });
      else if (tag.script === 'code') this.found.push({ ...datum, path, tag, cause: 'script' });
    }
  }

  private statement(template: Template, tag: TemplateTag, at: number): void {
    const { words } = tag;
    const [name = '', first = ''] = words;
    const after = (word: string): Expressions =>
      new Expressions(words, this, words.includes(word) ? words.indexOf(word) + 1 : words.length);
    if (name === 'set' && words[2] === '=') this.frame.names.set(first, after('=').value());
    else if (name === 'set' && !words.includes('=')) this.frame.names.set(first, []);
    else if (name === 'call' || name === 'print') this.write(template, tag, after(name).value());
    else if (name === 'include') {
      const included = this.named(tag, template);
      if (included) this.enter(tag, after('with').arguments(), included, 0);
    } else if (name === 'import' || name === 'from') {
      const library = this.named(tag, template);
      this.spent += library?.tags.length ?? 0;
      library?.tags.forEach((other, index) => this.define(library, other, index));
    } else if (SCOPES.test(name)) {
      this.define(template, tag, at);
      this.open({ name, ...this.scope(template, tag, after) });
    } else if (words.at(-2) === 'as') this.frame.names.set(words.at(-1) ?? '', []);
  }

  private define(template: Template, { kind, words }: TemplateTag, at: number): void {
    if (kind === 'statement' && words[0] === 'macro')
      this.macros.set(words[1] ?? '', { template, at });
  }

  private scope(
    template: Template,
    { words }: TemplateTag,
    after: (word: string) => Expressions,
  ): Partial<Frame> {
    const [name, first = ''] = words;
    switch (name) {
      case 'for': {
        const elements = into(after('in').value(), '*');
        const targets = words.slice(1, words.indexOf('in')).filter((word) => !/[(),]/.test(word));
        const each = (at: number): Datum[] => (targets[1] ? into(elements, `${at}`) : elements);
        return { names: new Map(targets.map((target, at) => [target, each(at)])) };
      }
      case 'autoescape':
        return { off: /^(?:off|false)$/i.test(first) ? 'block' : undefined };
      case 'block':
        return (this.replaced.get(first) ?? template) === template ? {} : { isMuted: true };
      case 'filter':
        return /^(?:e|(?:force_?)?escape|striptags)$/.test(first) ? { isMuted: true } : {};
      case 'macro':
        return { isMuted: true };
      default: {
        const names = after('with').arguments();
        if (words.at(-2) === 'as') names.set(words.at(-1) ?? '', names.get('0') ?? []);
        return { names };
      }
    }
  }
}
