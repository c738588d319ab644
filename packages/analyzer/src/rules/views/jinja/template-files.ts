import { readTags } from '@bug-hunter/code-index/internal';
import { memoized, remember } from '@bug-hunter/contracts/internal';
import type { RuleContext } from '../../../rule-context.js';
import { findTemplate } from '../find-template.js';
import type { Template } from './outputs.js';
import type { Rendering } from './renderings.js';

const TEMPLATE = /\.(?:html?|xhtml|jinja2?|j2|tmpl|tpl|txt)$/i;
const MARKUP = /<(?:!doctype html|html|body|div|p|h\d|span|a|li|td|br|b|pre|form|script)[\s>]/i;

/** The templates of a repository, each read once. */
export class TemplateFiles {
  readonly paths: readonly string[];
  private readonly found: Map<string, string | undefined> = new Map();

  constructor(private readonly cx: RuleContext) {
    this.paths = cx.files.paths.filter((path) => TEMPLATE.test(path));
  }

  readonly read = memoized((path: string): Template => {
    const text = this.cx.files.read(path);
    const isPage = /\.x?html?\b/i.test(path) || MARKUP.test(text);
    const { tags, unclosed } = readTags(text);
    // The coverage says that such a file was not analysed, so it can hold no finding.
    return { path, tags: unclosed === undefined ? tags : [], isPage };
  });

  find(name: string, from: string): Template | undefined {
    const path = remember(this.found, `${from}\n${name}`, () => {
      // Names start from a folder of templates, so a template never means itself by one.
      const others = TEMPLATE.test(name) ? this.paths.filter((path) => path !== from) : [];
      return findTemplate(others, name, from);
    });
    return path === undefined ? undefined : this.read(path);
  }

  /** The templates that a rendering may fill. */
  of({ template, isSource }: Rendering): Template[] {
    const { r, locator } = this.cx;
    return (template < 0 ? [] : r.program.candidates(template)).flatMap((node) => {
      const text = r.constants.text(node);
      if (isSource)
        return text === undefined ? [] : this.inline(r.constants.definition(node), text);
      const names = text === undefined ? r.constants.members(node) : [text];
      return names.flatMap((name) => this.find(name, locator.file(template)) ?? []);
    });
  }

  /** A template in a string. Each tag is placed where the file spells it, or else at the string. */
  private inline(node: number, text: string): Template {
    const { r, locator, files } = this.cx;
    const path = locator.file(node);
    const start = r.program.start(node);
    const written = files.read(path).slice(start, r.program.end(node));
    let done = 0;
    const tags = readTags(text).tags.map((tag) => {
      const at = written.indexOf(text.slice(tag.start, tag.end), done);
      if (at < 0) return { ...tag, start, end: start + written.length };
      done = at + tag.end - tag.start;
      return { ...tag, start: start + at, end: start + done };
    });
    return { path, tags, isPage: MARKUP.test(text) };
  }
}
