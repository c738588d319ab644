import { NONE, Op } from '@bug-hunter/code-index/internal';
import { parsePosition } from '../models/selector.js';
import type { RowOf } from '../models/schema.js';
import { MultiMap } from '../program/multi-map.js';
import type { Resolution } from '../resolve/resolution.js';
import { isOpen, select } from '../resolve/selection.js';
import { lastExecuteOn } from '../stores/cursors.js';
import { selectsByEquality } from '../stores/sql.js';
import { all, type Knowledge } from './knowledge.js';
import { about } from './subjects.js';

const MAX_CHAIN = 8;
const TABLE = /^(?:Map|dict|OrderedDict)$/;
/** The reads whose result is false when no row fits, and those that throw then. */
const GIVES_ONE =
  /^(?:a?get|a?first|a?exists|one_or_none|find_one|find(?:One|OneAsync|OneBy|Unique|First|ById|ByPk)|getOne|executeTakeFirst)$/;
const DEMANDS_ONE = /^(?:one|get_one)$|(?:object|get|first)_or_404$|Or(?:Throw|Fail)$/;
const FETCHES_ONE = /^(?:get|getAsync|first|fetchone|fetchrow|fetch_one|oneOrNone)$/;
/** The fields of a driver's result that are false when no row fits. */
const OF_ROWS = /^(?:0|length|rowCount)$/;
const ID = /^(?:_?id|pk|uuid)$|_id$|[a-z]Id$/;

/** Reads a look-up that has found something as a check of its key. */
export class Lookups {
  private reads: MultiMap<number, RowOf<'read'>> | undefined;

  constructor(private readonly r: Resolution) {}

  /** What it shows that the result of a call is true. */
  call(site: number, outcome: boolean | undefined): Knowledge | undefined {
    const { program, constants } = this.r;
    if (outcome !== true) return undefined;
    const name = program.spelling(site);
    const [key = NONE, fallback = NONE] = program.arguments(site);
    const table = program.operand(site, 1);
    if ((name === 'get' || name === 'pop') && this.isTable(table)) {
      const isFalse = fallback === NONE || /^(?:null|false|0|)$/.test(constants.template(fallback));
      return isFalse ? this.listed(table, key) : undefined;
    }
    const ofModel = GIVES_ONE.test(name) ? this.ofRow(site) : undefined;
    return ofModel ?? (FETCHES_ONE.test(name) ? this.ofStatement(site) : undefined);
  }

  /** What it shows that a field such as `result.rows.length` is true. */
  rows(field: number, outcome: boolean): Knowledge | undefined {
    const { program } = this.r;
    if (!outcome || !OF_ROWS.test(program.text(field))) return undefined;
    let result = field;
    for (let count = 0; program.op(result) === Op.Member && count < MAX_CHAIN; count++)
      result = program.origin(program.operand(result, 0));
    return this.ofStatement(result);
  }

  /** The same as `call`, for a model's own `get_by(**columns)`, which hands its keywords to a look-up. */
  forwarded(site: number, outcome: boolean | undefined): Knowledge | undefined {
    const { program, calls } = this.r;
    const looksUp = (result: number): boolean => {
      const last = program.origin(result);
      const filter = program.origin(program.operand(last, 1));
      return GIVES_ONE.test(program.spelling(last)) && [last, filter].some(takesKeywords);
    };
    const takesKeywords = (call: number): boolean =>
      program.isCall(call) &&
      /^(?:filter(?:_by)?|get)$/.test(program.spelling(call)) &&
      isOpen(program, call);
    if (outcome !== true || program.keywords(site) === NONE) return undefined;
    const results = calls.resultsOf(site);
    return results.length > 0 && results.every(looksUp)
      ? this.ofFilter(site, program.keywords(site))
      : undefined;
  }

  /** What it shows that a subscript or a call, which throws when it finds nothing, has not. */
  passed(node: number): Knowledge | undefined {
    const { program, language } = this.r;
    if (program.op(node) === Op.Index) {
      const table = program.operand(node, 0);
      const raises = language.hasPythonObjects && program.arity(node) === 2 && this.isTable(table);
      return raises ? this.listed(table, program.operand(node, 1)) : undefined;
    }
    if (program.op(node) !== Op.Call) return undefined;
    const name = program.spelling(node);
    // Only Django's `get` takes its columns by name.
    const isNamed = name === 'get' && program.keywords(node) !== NONE && program.arity(node) === 3;
    return isNamed || DEMANDS_ONE.test(name) ? this.ofRow(node) : undefined;
  }

  private isTable(value: number): boolean {
    const { program, constants, language } = this.r;
    if (value === NONE) return false;
    const made = constants.definition(value);
    if (program.op(made) === Op.Object) return language.hasPythonObjects;
    return program.isCall(made) && TABLE.test(program.spelling(made));
  }

  private listed(container: number, key: number): Knowledge | undefined {
    return about(this.r, key, { is: 'listed', isKey: true, container });
  }

  /** The values that a chain of calls has compared whole columns with. */
  private ofRow(last: number): Knowledge | undefined {
    const { program, constants } = this.r;
    const parts: (Knowledge | undefined)[] = [];
    let call = last;
    for (let count = 0; program.isCall(call) && count < MAX_CHAIN; count++) {
      if (/^(?:or|nor)(?![a-z])/.test(program.spelling(call))) return undefined;
      const rows = program.spelling(call) === 'exclude' ? [] : this.readsAt(call);
      // A cache is named by its key, and holds whatever was asked for before.
      for (const { key } of rows.filter(({ store, key }) => store !== key)) {
        const { base, steps } = key === undefined ? {} : parsePosition(key);
        if (typeof base !== 'object' || !steps) continue;
        const fields = steps.map((step) => program.intern(step.slice(1)));
        const values = constants.inside(select(program, call, base), fields);
        parts.push(...values.map((value) => this.ofFilter(call, value)));
      }
      call = program.origin(program.operand(call, 1));
    }
    return all(parts);
  }

  /** The values that a chain of calls binds to a `SELECT` which is written as text. */
  private ofStatement(last: number): Knowledge | undefined {
    const { program, constants } = this.r;
    const values: number[] = [];
    for (let at = last, count = 0; program.isCall(at) && count < MAX_CHAIN; count++) {
      values.push(...program.arguments(at));
      const text = constants.text(program.argument(at, 0));
      if (text !== undefined && selectsByEquality(text)) {
        const bound = values.flatMap((value) => {
          const made = program.origin(value);
          return program.op(made) === Op.Array ? program.operands(made) : value;
        });
        // Some databases find the row 1 for `1 OR 1`, so the value counts as no id.
        return all(bound.map((value) => about(this.r, value, { is: 'stored', isId: false })));
      }
      at = this.madeBefore(at);
    }
    return undefined;
  }

  /** The call that gives another its receiver, or that has last run a statement on that cursor. */
  private madeBefore(call: number): number {
    const { program, constants } = this.r;
    const receiver = program.operand(call, 1);
    if (receiver === NONE) return NONE;
    const isCursor = program.spelling(call) === 'fetchone';
    const run = isCursor ? lastExecuteOn(this.r, receiver, call) : undefined;
    return run ?? constants.definition(receiver);
  }

  private ofFilter(call: number, filter: number): Knowledge | undefined {
    const { program, edges, constants } = this.r;
    const made = program.origin(filter);
    const column = (name: string, value: number): Knowledge | undefined =>
      about(this.r, value, { is: 'stored', isId: ID.test(name) });
    if (program.op(made) === Op.Object) {
      return all(
        edges.fieldsOf(made).map(({ site, from }) => {
          const name = program.op(site) === Op.Define ? program.text(site) : '';
          // Django's `name__contains` compares a piece.
          return name === '' || /__(?!(?:id|pk|exact)$)/.test(name)
            ? undefined
            : column(name, from);
        }),
      );
    }
    if (program.is(made, Op.Operator, '=='))
      return column(program.spelling(program.operand(made, 0)), program.operand(made, 1));
    if (program.isCall(made) && program.spelling(made) === 'eq')
      return column(program.spelling(program.argument(made, 0)), program.argument(made, 1));
    if (/^(?:get(?:_one|_or_404)?|findBy(?:Id|Pk))$/.test(program.spelling(call)))
      return column('id', filter);
    // `where('id', value)` and `where('id', '=', value)`
    const texts = program.arguments(call).map((value) => constants.text(value));
    const isEquality = texts.length === 2 || (texts.length === 3 && texts[1] === '=');
    return isEquality && /^[\w.]+$/.test(texts[0] ?? '')
      ? column(texts[0]?.split('.').at(-1) ?? '', filter)
      : undefined;
  }

  readsAt(call: number): readonly RowOf<'read'>[] {
    if (!this.reads) {
      this.reads = new MultiMap();
      for (const [selector, sites] of this.r.library.called.entries())
        for (const row of selector.stores)
          if (row.type === 'read') for (const site of sites) this.reads.add(site, row);
    }
    return this.r.calls.targets.has(call) ? [] : this.reads.get(call);
  }
}
