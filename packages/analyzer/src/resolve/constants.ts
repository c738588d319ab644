import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Program } from '../program/program.js';
import { Step } from '../program/steps.js';
import type { Edges } from './edges.js';
import type { PointsTo } from './points-to.js';

/** Stands for text that is not known until the program runs. */
export const HOLE = '\u0000';

const MAX_DEPTH = 8;
const MAX_TEXT = 400;

/** What can be told about a value from how it is written. */
export class Constants {
  /** Set once resolution has ended, to look through imports and shared objects. */
  pointsTo: PointsTo | undefined;

  private readonly templates: Map<number, string> = new Map();

  constructor(
    private readonly program: Program,
    private readonly edges: Edges,
  ) {}

  /** The node that made the value, looking through fields that are written once. */
  definition(node: number, depth: number = 0): number {
    const { program } = this;
    const origin = program.origin(node);
    if (depth > MAX_DEPTH || program.op(origin) !== Op.Member) return origin;
    const values = this.fieldValues(program.operand(origin, 0), program.name(origin), depth + 1);
    return values.length === 1 ? this.definition(values[0] ?? NONE, depth + 1) : origin;
  }

  /** The values that are written to a field of this object, copied fields included. */
  fieldValues(node: number, name: number, depth: number = 0): number[] {
    const values = new Set<number>();
    if (depth > MAX_DEPTH) return [];
    for (const object of this.program.candidates(node, 6)) {
      const tokens = this.pointsTo?.tokens(object) ?? [];
      const groups = [this.edges.atPlace(object), ...tokens.map((at) => this.edges.onToken(at))];
      for (const edge of groups.flatMap((writes) => writes?.visibleTo(name) ?? [])) {
        if (edge.toSteps[0] === name) values.add(edge.from);
        else if (edge.toSteps.length === 0 && depth < 3) {
          for (const value of this.fieldValues(edge.from, name, depth + 2)) values.add(value);
        }
      }
      for (const edge of this.edges.into.get(object)) {
        if (edge.toSteps.length > 0 || edge.flow?.mode === 'derived') continue;
        for (const value of this.fieldValues(edge.from, name, depth + 2)) values.add(value);
      }
    }
    return [...values];
  }

  /** The text of a string, number or literal, when all of it is known. */
  text(node: number): string | undefined {
    const text = node === NONE ? HOLE : this.template(node);
    return text.includes(HOLE) ? undefined : text;
  }

  /** The text of a value with a `HOLE` for each unknown part; of several values, the first. */
  template(node: number, depth: number = 0): string {
    const { program } = this;
    const at = this.definition(node);
    const op = program.op(at);
    if (op === Op.String || op === Op.Number || op === Op.Literal) return program.text(at);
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

  /** A regular expression that is written out, as a literal or through `RegExp`. */
  regex(node: number): { source: string; flags: string } | undefined {
    const { program } = this;
    const at = this.definition(node);
    if (program.op(at) === Op.Regex) {
      const literal = program.text(at);
      const end = literal.lastIndexOf('/');
      return { source: literal.slice(1, end), flags: literal.slice(end + 1) };
    }
    if (!program.isCall(at) || program.spelling(at) !== 'RegExp') return undefined;
    const source = this.text(program.argument(at, 0));
    const flags = this.text(program.argument(at, 1)) ?? '';
    return source === undefined ? undefined : { source, flags };
  }

  /** The known texts in a list or set that is written out, or the keys of such an object. */
  members(node: number): string[] {
    const { program } = this;
    const at = this.definition(node);
    if (program.op(at) === Op.Array) {
      return program.operands(at).flatMap((element) => this.text(element) ?? []);
    }
    const wrapped = program.argument(at, 0);
    if (program.isCall(at)) return wrapped !== NONE && wrapped < at ? this.members(wrapped) : [];
    const writes = this.edges.atPlace(at)?.visibleTo(Step.Element) ?? [];
    return writes.map(({ toSteps }) => program.string(toSteps[0] ?? NONE));
  }
}
