import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Program } from '../program/program.js';
import { withReach, type Reach, type RegexDialect, type RegexUse } from '../regex/dialect.js';
import type { Pattern } from '../regex/pattern.js';
import type { Edges } from './edges.js';
import type { PointsTo } from './points-to.js';

/** Stands for text that is not known until the program runs. */
export const HOLE = '\u0000';

const MAX_DEPTH = 8;
const MAX_OBJECTS = 8;
const MAX_TEXT = 400;

/** What can be told about a value from how it is written. */
export class Constants {
  private pointsTo: PointsTo | undefined;
  private readonly definitions: Map<number, number> = new Map();
  private readonly templates: Map<number, string> = new Map();

  constructor(
    private readonly program: Program,
    private readonly edges: Edges,
    private readonly dialect: RegexDialect,
  ) {}

  /** Looks through imports and shared objects, for as long as no identity moves. */
  use(pointsTo: PointsTo | undefined): void {
    this.pointsTo = pointsTo;
    this.edges.refresh();
    this.definitions.clear();
    this.templates.clear();
  }

  /** The node that made the value, looking through fields that are written once. */
  definition(node: number, depth: number = 0): number {
    const { program } = this;
    const origin = program.origin(node);
    if (depth > MAX_DEPTH || program.op(origin) !== Op.Member) return origin;
    const known = this.definitions.get(origin);
    if (known !== undefined) return known;
    const values = this.fieldValues(program.operand(origin, 0), program.name(origin));
    const made = values.length === 1 ? this.definition(values[0] ?? NONE, depth + 1) : origin;
    if (this.pointsTo) this.definitions.set(origin, made);
    return made;
  }

  /** The values that are written to a field of this object, copied fields included. */
  fieldValues(node: number, name: number): number[] {
    const { program, edges } = this;
    const values = new Set<number>();
    const objects = new Set(program.candidates(node, 6));
    const add = (from: number): void => {
      if (objects.size < MAX_OBJECTS) for (const at of program.candidates(from, 6)) objects.add(at);
    };
    for (const object of objects) {
      const tokens = this.pointsTo?.tokens(object).slice(0, MAX_OBJECTS) ?? [];
      for (const writes of [edges.atPlace(object), ...tokens.map((at) => edges.onToken(at))]) {
        for (const edge of writes?.named(name) ?? []) values.add(edge.from);
        for (const { from } of writes?.copies() ?? []) {
          // An index file may re-export any number of others.
          if (program.op(from) === Op.Import) objects.add(program.origin(from));
          else add(from);
        }
      }
      for (const { from, fromSteps, toSteps, flow } of edges.into.get(object)) {
        if (toSteps.length + fromSteps.length === 0 && flow?.mode !== 'derived') add(from);
      }
      // The elements of `await Promise.all([a, b])` are known by position.
      const index = program.string(name);
      if (program.op(object) === Op.Array && /^\d$/.test(index)) {
        const earlier = program.operands(object).slice(0, Number(index) + 1);
        const isOrdered = earlier.every((element) => program.op(element) !== Op.Spread);
        if (isOrdered && earlier.length > Number(index)) values.add(earlier.at(-1) ?? NONE);
      }
    }
    return [...values];
  }

  /** The same, by the field's name as text. */
  field(node: number, name: string): number[] {
    return this.fieldValues(node, this.program.intern(name));
  }

  /** The values that these fields lead to, one inside the other. */
  inside(nodes: number[], steps: readonly number[]): number[] {
    return steps.reduce(
      (holders, step) => holders.flatMap((at) => this.fieldValues(at, step)),
      nodes,
    );
  }

  /** The text of a string, number or literal, when all of it is known. */
  text(node: number): string | undefined {
    const text = node === NONE ? HOLE : this.template(node);
    // The separator closes a folder's name in any text, but what it is depends on the system.
    return text.includes(HOLE) || (text === '/' && this.isSeparator(this.definition(node)))
      ? undefined
      : text;
  }

  /** The text of a value with a `HOLE` for each unknown part; of several values, the first. */
  template(node: number, depth: number = 0): string {
    const { program } = this;
    const at = this.definition(node);
    const op = program.op(at);
    if (op === Op.String || op === Op.Number || op === Op.Literal) return program.text(at);
    if (this.isSeparator(at)) return '/';
    if (depth > 40) return HOLE;
    if (op === Op.Read) {
      const first = program.operand(at, 0);
      return (first !== NONE && first < at ? this.template(first, depth + 4) : '') + HOLE;
    }
    if (op !== Op.Concat) return HOLE;
    let text = this.templates.get(at);
    if (text === undefined) {
      this.templates.set(at, HOLE);
      text = program
        .operands(at)
        .map((part) => this.template(part, depth + 1))
        .join('');
      if (text.length > MAX_TEXT) {
        text = text.slice(0, MAX_TEXT / 2) + HOLE + text.slice(-MAX_TEXT / 2);
      }
      this.templates.set(at, text);
    }
    return text;
  }

  /** A regular expression that is written out, as a call of this reach runs it. */
  regex(node: number, reach: Reach = 'own'): Pattern | undefined {
    const pattern = this.dialect.read(this.program, this, this.definition(node));
    return pattern && withReach(pattern, reach);
  }

  /** The same for a call of Python's `re`, were it given the text of `source` as its pattern. */
  regexAt(site: number, source: number, reach: Reach = 'own'): Pattern | undefined {
    const values = {
      definition: (at: number) => this.definition(at),
      text: () => this.text(source),
    };
    const pattern = this.dialect.read(this.program, values, site);
    return pattern && withReach(pattern, reach);
  }

  /** How a call runs a regular expression, if its name says that it may. */
  regexUse(site: number): RegexUse | undefined {
    const { program, dialect } = this;
    return program.op(site) === Op.Call ? dialect.useAt(program, this, site) : undefined;
  }

  /** The known texts in a list or set that is written out, or the keys of such an object. */
  members(node: number, depth: number = 0): string[] {
    const { program } = this;
    const at = this.definition(node);
    if (program.op(at) === Op.Array) {
      return program.operands(at).flatMap((element) => this.text(element) ?? []);
    }
    const wrapped = program.argument(at, 0);
    if (program.isCall(at))
      return wrapped !== NONE && depth < 2 ? this.members(wrapped, depth + 1) : [];
    return this.edges.fieldsOf(at).map(({ toSteps }) => program.string(toSteps[0] ?? NONE));
  }

  /** A library's `sep`, as in `path.sep` and `os.sep`. */
  private isSeparator(member: number): boolean {
    const { program, pointsTo } = this;
    if (!program.is(member, Op.Member, /^(?:sep|(?:Path)?Separator)$/)) return false;
    return pointsTo?.tokens(program.operand(member, 0)).some((token) => token < 0) ?? false;
  }
}
