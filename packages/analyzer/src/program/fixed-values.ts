import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import { remember } from '@bug-hunter/contracts/internal';
import type { Program } from './program.js';
import { isDigit } from './steps.js';

type Value = string | number | boolean | null | undefined;

const MAX_DEPTH = 12;
const MAX_TEXT = 200;
/** A build or a server puts other text in its place. */
const FILLED_LATER = /\{[{%]|<[%?]|\$[{A-Z]|__\w+__|[%@]\w+[%@]|^[A-Z]+(?:_[A-Z]+)+$/;

export const ORDERS: Readonly<Record<string, (a: number, b: number) => boolean>> = {
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
};

/** Works out the expressions that have one value in every run. `undefined` is any other. */
export class FixedValues {
  private readonly known: Map<number, Value> = new Map();
  private open: Set<number> | undefined;

  constructor(private readonly program: Program) {}

  truthOf(node: number, depth: number = 0): boolean | undefined {
    const { program } = this;
    const operator = program.op(node) === Op.Operator ? program.text(node) : '';
    if (operator === 'and' && depth < MAX_DEPTH) {
      const truths = program.operands(node).map((one) => this.truthOf(one, depth + 1));
      return truths.includes(false) ? false : truths.includes(undefined) ? undefined : true;
    }
    const value = this.of(node, depth);
    return value === undefined ? undefined : Boolean(value);
  }

  private of(node: number, depth: number): Value {
    if (depth > MAX_DEPTH) return undefined;
    if (this.program.op(node) !== Op.Operator) return this.compute(node, depth + 1);
    return remember(this.known, node, () => this.compute(node, depth + 1));
  }

  private compute(node: number, depth: number): Value {
    const { program } = this;
    const first = program.operand(node, 0);
    switch (program.op(node)) {
      case Op.String: {
        const text = program.text(node);
        // Escapes and characters beyond ASCII are not counted alike in every language.
        const isPlain = text.length <= MAX_TEXT && /^[ -[\]-~]*$/.test(text);
        return isPlain && !FILLED_LATER.test(text) ? text : undefined;
      }
      case Op.Number:
        return /^-?\d{1,9}$/.test(program.text(node)) ? Number(program.text(node)) : undefined;
      case Op.Literal:
        return program.text(node) === 'null' ? null : program.text(node) === 'true';
      case Op.Read: {
        if (program.arity(node) !== 1 || first > node || program.flag(node) === Flag.Varies) return;
        const value = this.of(first, depth);
        // `None` and `null` at the top of a file wait for a value, and `...` stands for one.
        if (value === undefined || (value === null && program.isAtTop(first))) return undefined;
        return this.isSetElsewhere(node) ? undefined : value;
      }
      case Op.Member: {
        const name = program.text(node);
        const text = name === 'length' || isDigit(name) ? this.of(first, depth) : undefined;
        if (typeof text !== 'string') return undefined;
        return name === 'length' ? text.length : text[Number(name)];
      }
      case Op.Concat:
        return program.arity(node) > 1 ? this.sum(node, depth) : undefined;
      case Op.Operator:
        return this.operate(node, depth);
      default:
        return undefined;
    }
  }

  private sum(node: number, depth: number): number | undefined {
    let sum = 0;
    for (const term of this.program.operands(node)) {
      const value = this.of(term, depth + 2);
      if (typeof value !== 'number') return undefined;
      sum += value;
    }
    return sum;
  }

  private operate(node: number, depth: number): Value {
    const { program } = this;
    const operator = program.text(node);
    const [left = NONE, right = NONE] = program.operands(node);
    if (operator === 'not') {
      const truth = this.truthOf(left, depth);
      return truth === undefined ? undefined : !truth;
    }
    const a = this.of(left, depth);
    if (a === undefined) return undefined;
    // `??` and defaults are lowered like `||`, so a first value of 0 or '' decides nothing.
    if (operator === 'or' && a) return a;
    if (operator === 'and' && !a) return a;
    const b = this.of(right, depth);
    if (operator === 'and' || (operator === 'or' && a === b)) return b;
    // Loose and strict comparisons, and `null` and `undefined`, are lowered alike.
    if (typeof a !== typeof b || a === null) return undefined;
    if (operator === '==' || operator === '!=') return (a === b) === (operator === '==');
    if (typeof a === 'string' && typeof b === 'string')
      return operator === 'in' ? b.includes(a) : undefined;
    if (typeof a !== 'number' || typeof b !== 'number') return undefined;
    return operator === 'arithmetic'
      ? calculate(program.flag(node), a, b)
      : ORDERS[operator]?.(a, b);
  }

  /** In Python, `module.FLAG = True`, `import *` and `globals()` can change a name of a module. */
  private isSetElsewhere(read: number): boolean {
    const { program } = this;
    const { language, base } = program.moduleOf(read);
    if (language !== 'python' || !program.isAtTop(read)) return false;
    this.open ??= new Set(
      program
        .nodes(Op.Copy, Op.Global)
        .filter((at) =>
          program.op(at) === Op.Copy
            ? program.op(program.operand(at, 1)) === Op.Import
            : /^(?:globals|exec|vars)$/.test(program.text(at)),
        )
        .map((at) => program.moduleOf(at).base),
    );
    return program.named(Op.Store, program.name(read)).length > 0 || this.open.has(base);
  }
}

/** Only where the languages agree. */
function calculate(flag: number, a: number, b: number): number | undefined {
  if (flag === Flag.Subtracts) return a - b;
  if (flag === Flag.Multiplies) return Number.isSafeInteger(a * b) ? a * b : undefined;
  if (a < 0 || b <= 0) return undefined;
  if (flag === Flag.Divides) return a / b;
  return flag === Flag.Remainder ? a % b : undefined;
}
