import { compareText } from '@bug-hunter/contracts/internal';
import { withEndingsOf, type Edit } from '../../edits.js';
import { decline } from '../../mechanical/site.js';
import { importedAs } from '../program/imports.js';
import { bindingsIn, bindingsOf, isRead, rootOf } from '../program/scopes.js';
import type { Node } from '../program/syntax.js';
import { REFUSALS, type Framework } from './frameworks.js';
import { headerOf, importEdit, topOf } from './imports.js';

/**
 * A function to add to a file, written with four spaces and single quotes. In it, `NAME` is its name,
 * `«module»` and `«module:name»` are imported, and `REFUSE(why)` ends the request.
 */
export interface Helper {
  name: string;
  code: string;
}

/** Writes code in the style of one file, and collects the imports and helpers that the code needs. */
export class Writer {
  readonly quote: string;
  private readonly root: Node;
  private readonly indent: string;
  /** The names of variables, whether or not the file binds them. */
  private readonly taken: ReadonlySet<string>;
  private readonly additions: Edit[] = [];

  constructor(
    private readonly at: Node,
    readonly framework: Framework | undefined,
  ) {
    const root = (this.root = rootOf(at));
    const openers = root.all('string_start').map(({ text }) => text.replace(/\w/g, ''));
    const count = (quote: string): number => openers.filter((one) => one === quote).length;
    this.quote = count('"') > count("'") ? '"' : "'";
    const [body] = root.children.flatMap(
      (one) => (one.field('definition') ?? one).field('body') ?? [],
    );
    this.indent = (body && indentOf(body.children[0] ?? body)) || '    ';
    const names = root.all('identifier');
    this.taken = new Set(
      names
        .filter(
          (one) =>
            isRead(one) || bindingsOf(one.text, one).includes(one) || one.parent?.is('parameters'),
        )
        .map(({ text }) => text),
    );
  }

  /** The edits of a fix with all that they need, in the file's line endings. */
  finish(edits: readonly Edit[]): Edit[] {
    const { text } = this.root.file;
    const lastHelper = this.additions.findLast((one) => one.text.startsWith('def '))?.start ?? 0;
    if (
      edits.some(
        ({ start, text: code }) => code !== '' && start < lastHelper && !code.startsWith('from '),
      )
    ) {
      decline('the input is used at the top of the file, before a check could be defined');
    }
    if (edits.some((edit) => this.breaksString(edit)))
      decline('the fix would not fit inside its f-string');
    // Imports that are added at one place come out sorted.
    const additions = this.additions.toSorted(
      (a, b) =>
        Number(a.text.startsWith('def')) - Number(b.text.startsWith('def')) ||
        compareText(a.text, b.text),
    );
    return [...additions, ...edits].map((edit) => ({
      ...edit,
      text: withEndingsOf(text, edit.text),
    }));
  }

  /** Before Python 3.12, a field of an f-string may not hold its quote or a backslash. */
  private breaksString({ start, end, text }: Edit): boolean {
    return this.root.all('interpolation').some((field) => {
      const quote = field.parent?.children.at(-1)?.text ?? '';
      return (
        field.start < start && end < field.end && [quote, '\\'].some((one) => text.includes(one))
      );
    });
  }

  /** A name that the function around `at` does not use. */
  localName(wanted: string, at: Node): string {
    const used = new Set(
      (at.above('function_definition') ?? this.root).all('identifier').map(({ text }) => text),
    );
    return numbered(wanted, (name) => !used.has(name));
  }

  /** How the code at `at` can name a module or one of its members. It is imported if need be. */
  imported(module: string, name?: string, at: Node = this.root): string {
    const dotted = name === undefined ? module : `${module}.${name}`;
    const bindings = this.root.children
      .filter((one) => one.is('import_statement', 'import_from_statement'))
      // Code at the top level runs before the imports below it.
      .filter((one) => one.end <= this.at.start || this.at.above('function_definition'))
      .flatMap((one) => one.all('identifier'))
      .filter((one) => bindingsOf(one.text, at).includes(one))
      .filter((one) =>
        bindingsOf(one.text, at).every((other) => importedAs(other) === importedAs(one)),
      );
    const direct = bindings.find((one) => importedAs(one) === dotted);
    if (direct) return direct.text;
    const owner = bindings.find((one) => importedAs(one) === module);
    if (owner) return `${owner.text}.${name}`;
    const wanted = name ?? module;
    // A local variable of that name does not hide the import from a helper.
    const isFree = (one: string): boolean =>
      !this.taken.has(one) || (at === this.root && this.isOnlyLocal(one));
    const local = isFree(wanted) ? wanted : numbered(`_${wanted}`, isFree);
    this.additions.push(importEdit(this.at, module, name, local === wanted ? '' : ` as ${local}`));
    return local;
  }

  private isOnlyLocal(name: string): boolean {
    return (
      bindingsIn(this.root, name).length === 0 &&
      this.root
        .all('identifier')
        .every((one) => one.text !== name || !isRead(one) || bindingsOf(name, one).length > 0)
    );
  }

  builtIn(name: string, at: Node = this.root): string {
    return bindingsOf(name, at).length === 0
      ? name
      : decline(`the file has a \`${name}\` of its own`);
  }

  /** The name of a helper, which is added unless an earlier fix has added it. */
  helper({ name: wanted, code }: Helper): string {
    const refusal = this.framework ? REFUSALS[this.framework] : "raise ValueError('WHY')";
    const written = code
      .replace(/REFUSE\((.*)\)/g, (_, why: string) => refusal.replace('WHY', why))
      .replace(/«([\w.]+)(?::(\w+))?»/g, (_, module: string, name?: string) =>
        this.imported(module, name),
      )
      .replace(/\bstr(?=\()/g, (name) => this.builtIn(name))
      .replaceAll("'", this.quote)
      .replace(/^(?: {4})+/gm, (spaces) => this.indent.repeat(spaces.length / 4));
    const named = (name: string): string => written.replace('NAME', name);
    const isThere = (name: string): boolean =>
      bindingsOf(name, this.at).some(
        ({ parent }) => parent?.text.replaceAll('\r', '') === named(name),
      );
    const name = numbered(wanted, (one) => isThere(one) || !this.taken.has(one));
    if (!isThere(name)) this.define(named(name));
    return name;
  }

  /** Whether a call runs a helper that an earlier fix has added. */
  isCallOf({ name, code }: Helper, call: Node): boolean {
    const called = call.field('function')?.text ?? '';
    const why = /REFUSE\((.*)\)/.exec(code)?.[1] ?? code;
    return (
      called.startsWith(name) &&
      bindingsOf(called, call).some(({ parent }) => parent?.text.includes(why))
    );
  }

  /** Before the first function or class, unless the code that needs it runs earlier. */
  private define(code: string): void {
    const rest = this.root.children.slice(headerOf(this.root).length);
    const first = rest.find((one) => one.type.endsWith('_definition'));
    const start = topOf((first && first.start <= this.at.start ? first : rest[0]) ?? this.root);
    this.additions.push({ start, end: start, text: `${code}\n\n\n` });
  }
}

/** The white space before a node that starts its line. */
export function indentOf({ file: { text }, start }: Node): string | undefined {
  const lead = text.slice(text.lastIndexOf('\n', start - 1) + 1, start);
  return /^[ \t]*$/.test(lead) ? lead : undefined;
}

function numbered(wanted: string, fits: (name: string) => boolean): string {
  for (let count = 1; ; count++) {
    const name = count === 1 ? wanted : `${wanted}_${count}`;
    if (fits(name)) return name;
  }
}
