import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Values } from '../../regex/dialect.js';
import type { Pattern } from '../../regex/pattern.js';
import type { Resolution } from '../../resolve/resolution.js';

const MAX_DEPTH = 24;
const MAX_SOURCE = 20_000;

/** Every regular expression whose text is known, by the node that makes it. */
export function regexesOf(r: Resolution): Map<number, Pattern> {
  const { program, dialect } = r;
  const texts = new Texts(r);
  const patterns = new Map<number, Pattern>();
  for (const node of program.nodes(Op.Regex, Op.Call, Op.New)) {
    const pattern = dialect.read(program, texts, node);
    if (pattern) patterns.set(node, pattern);
  }
  return patterns;
}

/** Long patterns are put together from strings, lists and the sources of other patterns. */
class Texts implements Values {
  private readonly known: Map<number, string | undefined> = new Map();

  constructor(private readonly r: Resolution) {}

  definition(node: number): number {
    return this.r.constants.definition(node);
  }

  text(node: number, depth: number = 0): string | undefined {
    if (node === NONE || depth > MAX_DEPTH) return undefined;
    const at = this.r.constants.definition(node);
    if (!this.known.has(at)) {
      this.known.set(at, undefined);
      const text = this.read(at, depth + 1);
      if (text !== undefined && text.length <= MAX_SOURCE) this.known.set(at, text);
    }
    return this.known.get(at);
  }

  private read(at: number, depth: number): string | undefined {
    const { program, constants, dialect } = this.r;
    const op = program.op(at);
    if (op === Op.Concat) return this.join(program.operands(at), '', depth);
    if (op === Op.Member && program.text(at) === 'source') {
      const regex = constants.definition(program.operand(at, 0));
      if (program.op(regex) === Op.Regex) return constants.regex(regex)?.source;
      return dialect.isRegex(program, regex)
        ? this.text(program.argument(regex, 0), depth)
        : undefined;
    }
    if (op !== Op.Call || program.spelling(at) !== 'join') return constants.text(at);
    // Either the list or the separator is the receiver.
    const sides = [program.operand(at, 1), program.argument(at, 0)];
    const [list = NONE, between = NONE] =
      program.op(constants.definition(sides[0] ?? NONE)) === Op.Array ? sides : sides.reverse();
    const elements = constants.definition(list);
    const separator = this.text(between, depth);
    if (program.op(elements) !== Op.Array || separator === undefined) return undefined;
    return this.join(program.operands(elements), separator, depth);
  }

  private join(parts: readonly number[], separator: string, depth: number): string | undefined {
    const texts = parts.map((part) => this.text(part, depth));
    return texts.includes(undefined) ? undefined : texts.join(separator);
  }
}
