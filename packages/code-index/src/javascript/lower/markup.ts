import { NOWHERE, type Span } from '../../ir/ir-builder.js';
import { NONE, Op } from '../../ir/module-ir.js';
import type { Markup, MarkupUse } from '../markup.js';
import { hasModifier, unwrap } from '../syntax.js';
import { ts } from '../typescript.js';
import { lowerExpression } from './expressions.js';
import type { Lowering } from './lowering.js';

/** The globals that a Vue template can see. */
const VUE_GLOBAL =
  /^(?:JSON|Math|Number|String|Date|Object|Array|undefined|parse(?:Int|Float)|(?:en|de)codeURI\w*)$/;

const LINK = /^(?:a href|iframe src|form action)$/;

const camelCase = (name: string): string =>
  name.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());

function namesIn(node: ts.Node, found: Set<string> = new Set()): Set<string> {
  if (ts.isIdentifier(node)) found.add(node.text);
  else if (ts.isPropertyAccessExpression(node)) namesIn(node.expression, found);
  else node.forEachChild((child) => void namesIn(child, found));
  return found;
}

/** The expression that each use of raw HTML was parsed as. */
export function rawHtmlOf(
  file: ts.SourceFile,
  { uses }: Markup,
): Map<MarkupUse, ts.ExpressionStatement> {
  const raw = uses.filter(({ kind }) => kind === 'raw-html');
  const found = new Map<MarkupUse, ts.ExpressionStatement>();
  let next = 0;
  for (const statement of file.statements.filter(ts.isExpressionStatement)) {
    const start = statement.getStart(file);
    while ((raw[next]?.end ?? Infinity) <= start) next++;
    const use = raw[next];
    if (use && use.start <= start && statement.expression.end <= use.end) found.set(use, statement);
  }
  return found;
}

/**
 * Lowers what the markup of a component does with the values of its scripts. Raw HTML is a call of
 * `$markup.html` and a link one of `$markup.link`, which library models describe. Props are the fields of the export `$props`.
 */
export class MarkupLowering {
  private readonly props: number;
  /** What `this` is in Vue's Options API. */
  private readonly instance: number;
  /** The objects whose fields the instance shows as its own: props, data and what setup gives. */
  private readonly holders: number[] = [];
  private readonly shown: Set<string> = new Set();
  private readonly items: Map<string, number> = new Map();
  private readonly exported: Set<string> = new Set();

  /** Runs before the scripts, which may ask for the props. */
  constructor(
    private readonly cx: Lowering,
    private readonly markup: Markup,
  ) {
    const { ir, variables } = cx;
    this.props = ir.add(Op.Object, NOWHERE);
    this.instance = ir.add(Op.Object, NOWHERE);
    ir.add(Op.Define, NOWHERE, [cx.exports, this.props], '$props');
    const getter = ir.add(Op.Function, NOWHERE, [NONE, NONE]);
    variables.inFunction(getter, () => ir.add(Op.Return, NOWHERE, [this.props]));
    variables.write(variables.declare(this.isVue ? 'defineProps' : '$props', true), getter);
  }

  /** Runs after the scripts, so that each variable has its final value. */
  lower(raw: ReadonlyMap<MarkupUse, ts.ExpressionStatement>): void {
    const { ir, file } = this.cx;
    if (this.isVue) this.lowerOptions();
    for (const { 1: name = '', index } of file.text.matchAll(/\bthis\.(\w+)/g)) {
      this.show(name, { start: index, end: index + 'this.'.length + name.length });
    }
    for (const statement of file.statements.filter(ts.isVariableStatement)) {
      if (!hasModifier(statement, ts.SyntaxKind.ExportKeyword)) continue;
      for (const { name } of statement.declarationList.declarations) namesIn(name, this.exported);
    }
    for (const use of this.markup.uses) {
      if (use.kind === 'loop') {
        this.items.set(use.name, ir.add(Op.Index, use, [this.path(use.path, use)]));
      } else if (use.kind === 'prop' && LINK.test(`${use.tag} ${use.name}`)) {
        ir.add(Op.Call, use, [this.builtIn('link', use), NONE, this.path(use.path, use)]);
      } else if (use.kind === 'prop') {
        const child = this.cx.variables.find(camelCase(`-${use.tag}`));
        if (!child) continue;
        const props = this.member(this.cx.variables.read(child, use), '$props', use);
        ir.add(Op.Store, use, [props, this.path(use.path, use)], camelCase(use.name));
      } else {
        const expression = raw.get(use)?.expression;
        if (expression) this.lowerRawHtml(expression, use);
      }
    }
  }

  private get isVue(): boolean {
    return this.markup.language === 'vue';
  }

  private member(base: number, name: string, at: Span = NOWHERE): number {
    return this.cx.ir.add(Op.Member, at, [base], name);
  }

  /** Field by field, since a copy of all fields into a long-lived object would be in doubt. */
  private show(name: string, at: Span): void {
    if (this.shown.has(name)) return;
    this.shown.add(name);
    for (const holder of this.holders) {
      this.cx.ir.add(Op.Define, at, [this.instance, this.member(holder, name, at)], name);
    }
  }

  private builtIn(name: string, at: Span): number {
    return this.member(this.cx.ir.add(Op.Global, at, undefined, '$markup'), name, at);
  }

  private lowerRawHtml(expression: ts.Expression, at: Span): void {
    const { ir, variables } = this.cx;
    const values = [...namesIn(expression)].map((name) => [name, this.value(name, at)] as const);
    variables.inScope(() => {
      for (const [name, value] of values) variables.write(variables.declare(name, true), value);
      ir.add(Op.Call, at, [this.builtIn('html', at), NONE, lowerExpression(this.cx, expression)]);
    });
  }

  private path(path: string, at: Span): number {
    const [name = '', ...fields] = path.split(/\??\./);
    return fields.reduce((base, field) => this.member(base, field, at), this.value(name, at));
  }

  /** What a name means in the markup. */
  private value(name: string, at: Span): number {
    const { ir, variables } = this.cx;
    const item = this.items.get(name);
    if (item !== undefined) return item;
    const variable = variables.find(name);
    if (!variable && (!this.isVue || VUE_GLOBAL.test(name)))
      return ir.add(Op.Global, at, undefined, name);
    if (!variable && name === '$route') return this.builtIn('route', at);
    if (!variable) this.show(name, at);
    const own = variable ? variables.read(variable, at) : this.member(this.instance, name, at);
    // Vue unwraps refs, and Svelte fills an exported variable from the props.
    if (this.isVue) return ir.add(Op.Read, at, [own, this.member(own, 'value', at)]);
    return this.exported.has(name)
      ? ir.add(Op.Read, at, [own, this.member(this.props, name, at)])
      : own;
  }

  /** Calls the functions of the Options API as Vue does, with the instance as `this`. */
  private lowerOptions(): void {
    const { cx, instance } = this;
    const { ir } = cx;
    this.holders.push(this.props);
    const exported = cx.file.statements.find(ts.isExportAssignment);
    let written: ts.Expression | undefined = exported && unwrap(exported.expression);
    if (written && ts.isCallExpression(written)) written = written.arguments[0];
    if (!written) return;
    const span = cx.span(written);
    ir.add(Op.Define, span, [instance, this.builtIn('route', span)], '$route');
    const eachField = (
      object: ts.Node,
      holder: number,
      visit: (name: string, value: number, field: ts.ObjectLiteralElementLike) => void,
    ): void => {
      for (const field of ts.isObjectLiteralExpression(object) ? object.properties : []) {
        const name = field.name && cx.propertyName(field.name);
        if (name !== undefined) visit(name, cx.member(holder, name, field), field);
      }
    };
    const call = (fn: number, at: ts.Node, ...given: number[]): number =>
      cx.add(Op.Call, at, [fn, cx.add(Op.Read, at, [instance]), ...given]);
    eachField(
      written,
      this.member(this.member(cx.module, 'exports'), 'default'),
      (option, value, field) => {
        const body = ts.isPropertyAssignment(field) ? field.initializer : field;
        if (option === 'data' || option === 'setup') {
          this.holders.push(
            option === 'data' ? call(value, field) : call(value, field, this.props),
          );
        } else if (ts.isFunctionLike(body)) call(value, field);
        if (!/^(?:computed|methods|watch)$/.test(option)) return;
        eachField(body, value, (name, fn, at) => {
          const result = call(fn, at);
          if (option !== 'watch')
            cx.add(Op.Define, at, [instance, option === 'methods' ? fn : result], name);
        });
      },
    );
  }
}
