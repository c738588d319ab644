import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import { MultiMap } from '../program/multi-map.js';
import type { Resolution } from '../resolve/resolution.js';
import { UNKNOWN_STORE } from './names.js';
import type { Operations } from './operations.js';
import { tableKey } from './sql.js';

const MODEL_BASE = /^(?:Model|SQLModel|(?:Dynamic)?Document|Abstract(?:Base)?User)$/;
const COLUMN = /^(?:Column|mapped_column)$/;
/** The functions and methods that are told which model to read by their first argument. */
const QUERIES =
  /^(?:query|select|update|insert|get|get_or_404|get_one|first_or_404|one_or_404|get_(?:object|list)_or_404|execute|exec|scalars?|paginate|Paginator)$/;
const COLLECTION_CALL =
  /^(?:find|find_one|insert_one|insert_many|update_one|update_many|replace_one)$/;
const MAX_CHAIN = 12;

export const USERS = 'user';
/** A session is one more table, whose rows outlive a request. */
export const SESSION = 'the session';
/** The table of `cls` in a method that several models inherit: that of each call's receiver. */
const OF_RECEIVER = '';

const isKnown = (table: string | undefined): boolean => table !== undefined;

/** The tables of a program, and the values that are their models, queries or rows. */
export class Tables {
  /** The class of each model, by the token of the class and by that of its instances. */
  private readonly models: Map<number, number> = new Map();
  private readonly classes: MultiMap<string, number> = new MultiMap();
  /** By call: the one table that it uses. */
  private readonly queries: Map<number, string | undefined> = new Map();
  private readonly known: Map<number, string | undefined> = new Map();

  constructor(
    private readonly r: Resolution,
    operations: Operations,
  ) {
    const { program, pointsTo, heap } = r;
    for (const { call, id, store, isKeyed, isStatement } of operations.all) {
      const isOne = !this.queries.has(call) && store !== UNKNOWN_STORE && !isKeyed && !isStatement;
      this.queries.set(call, isOne ? id : undefined);
    }
    for (const node of program.nodes(Op.Inherit, Op.Define)) {
      const op = program.op(node);
      const [holder = NONE, value = NONE] = program.operands(node);
      const isBased = (): boolean =>
        MODEL_BASE.test(program.text(value)) ||
        pointsTo.tokens(value).some((at) => this.models.has(at));
      if (op === Op.Inherit ? !isBased() : !COLUMN.test(program.spelling(program.origin(value))))
        continue;
      const fn = program.op(holder) === Op.Member ? program.operand(holder, 0) : holder;
      if (!heap.isFunction(fn) || this.models.has(fn)) continue;
      this.models.set(fn, fn).set(program.operand(fn, 0), fn);
      this.classes.add(tableKey(program.text(fn)), fn);
    }
  }

  /** The table whose rows the node gives, where they are not those of a value further back. */
  ofRowsAt(node: number): string | undefined {
    const { program, calls, language } = this.r;
    const op = program.op(node);
    if (!language.hasPythonObjects && op === Op.Call) return this.queries.get(node);
    const isQuery = op === Op.Call && (!calls.targets.has(node) || this.isInherited(node));
    const isRow = op === Op.Member || op === Op.This || program.text(node) === 'current_user';
    return isQuery || isRow ? this.of(node) : undefined;
  }

  /** The table that a call uses, if its rows name only one. */
  usedBy(call: number): string | undefined {
    return this.queries.get(call);
  }

  /** The table that a relation such as `author`, `comments` or `comment_set` leads to. */
  related(table: string, field: string): string {
    const { program, constants } = this.r;
    const [call = NONE] = this.declarations(table, field);
    const target = program.argument(call, 0);
    if (target === NONE) return tableKey(field.replace(/_set$/, ''));
    if (/USER_MODEL|user_model/.test(program.spelling(target))) return USERS;
    return tableKey(constants.text(target) ?? program.spelling(target));
  }

  /** The model that a value is, or is an instance of. */
  private modelAt(node: number): number | undefined {
    const tokens = this.r.pointsTo.tokens(node).filter((at) => at >= 0);
    const [model, ...others] = new Set(tokens.map((token) => this.models.get(token)));
    return this.models.get(node) ?? (others.length === 0 ? model : undefined);
  }

  /** The table that a value is a model, a query or a row of. */
  of(node: number): string | undefined {
    const table = this.find(node, 0);
    return table === OF_RECEIVER ? undefined : table;
  }

  /** Whether a call runs a class method that works on whichever model it is called on. */
  isInherited(call: number, depth: number = 0): boolean {
    const { program, calls } = this.r;
    return calls.targets
      .get(call)
      .some(({ fn }) => program.returns(fn).some((at) => this.find(at, depth) === OF_RECEIVER));
  }

  private find(node: number, depth: number): string | undefined {
    if (node === NONE || depth > MAX_CHAIN) return undefined;
    if (this.isAnyHeir(node)) return OF_RECEIVER;
    if (!this.known.has(node)) {
      this.known.set(node, undefined);
      const isUser = this.r.program.text(node) === 'current_user';
      const tables = this.r.program.candidates(node, 4).map((at) => this.made(at, depth + 1));
      this.known.set(node, isUser ? USERS : tables.find(isKnown));
    }
    return this.known.get(node);
  }

  /** Whether a value is the `cls` of a class with heirs, or an instance that is made of it. */
  private isAnyHeir(node: number): boolean {
    const { program, heap } = this.r;
    const made = program.origin(node);
    const value = program.isCall(made) ? program.operand(made, 0) : node;
    const fn = program.origin(value);
    return program.text(value) === 'cls' && heap.isFunction(fn) && heap.hasHeirs(fn);
  }

  private made(node: number, depth: number): string | undefined {
    const { program, calls } = this.r;
    const [first = NONE, receiver = NONE] = program.operands(node);
    const name = program.spelling(node);
    if (program.op(node) === Op.Call) {
      const asked = QUERIES.test(name) ? [program.argument(node, 0), receiver] : [receiver];
      if (asked.some((at) => this.find(at, depth) === OF_RECEIVER)) return OF_RECEIVER;
      if (this.isInherited(node, depth)) return this.find(receiver, depth);
    }
    const model = this.modelAt(node);
    if (model !== undefined) return tableKey(program.text(model));
    const isOfRequest = /^(?:req|request|ctx)$/.test(program.text(first));
    if (program.op(node) === Op.Member && name === 'session' && isOfRequest) return SESSION;
    // Python's ways to query are known by their names, as its models are seldom passed around.
    if (!this.r.language.hasPythonObjects) return this.queries.get(node);
    switch (program.op(node)) {
      case Op.Member:
        if (name === 'user' && /^(?:request|g)$/.test(program.text(first))) return USERS;
        if (name === 'objects') return this.find(first, depth) ?? tableKey(program.text(first));
        return /^(?:query|items|\d)$/.test(name) ? this.find(first, depth) : undefined;
      case Op.Index:
        return this.find(first, depth);
      case Op.Call: {
        const target = calls.targets.get(node).find(({ kind }) => kind !== 'guessed');
        if (target)
          return program
            .returns(target.fn)
            .map((at) => this.find(at, depth))
            .find(Boolean);
        const given = QUERIES.test(name) ? this.find(program.argument(node, 0), depth) : undefined;
        const collection = COLLECTION_CALL.test(name) && program.text(program.origin(receiver));
        return (
          given ?? this.find(receiver, depth) ?? (collection ? tableKey(collection) : undefined)
        );
      }
      default:
        return undefined;
    }
  }

  /** The calls that declare a field of a model. */
  declarations(table: string, column: string): number[] {
    return this.members(table, column).filter((at) => this.r.program.isCall(at));
  }

  /** Whether the name is that of a model's manager, property or method, and so of no column. */
  computes(table: string, name: string): boolean {
    const { program } = this.r;
    const isCode = (at: number): boolean =>
      program.op(at) === Op.Function ||
      (program.isCall(at) && (program.flag(at) & Flag.Accessor) !== 0);
    return name === 'objects' || this.members(table, name).some(isCode);
  }

  private members(table: string, name: string): number[] {
    const { program, constants, heap } = this.r;
    return this.classes
      .get(table)
      .flatMap((fn) => heap.ancestry(program.operand(fn, 0)))
      .flatMap((self) => constants.fieldValues(self, program.intern(name)))
      .map((at) => program.origin(at));
  }
}
