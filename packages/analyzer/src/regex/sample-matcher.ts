import { memoized } from '@bug-hunter/contracts/internal';
import type { AST } from '@eslint-community/regexpp';

const MAX_STEPS = 20_000;

type Next = (at: number) => boolean;

/**
 * Runs a pattern on a short text under a step budget. The engine's own matcher cannot be used for
 * a repository's patterns: merely compiling some of them takes exponential time, and nothing can
 * interrupt that.
 */
export class SampleMatcher {
  private readonly captures: Map<AST.Node, string | undefined> = new Map();
  private text: string = '';
  private steps: number = 0;

  constructor(
    private readonly tree: AST.Pattern,
    private readonly flags: string,
  ) {}

  /** Throws a `RangeError` when the budget runs out. */
  replace(text: string, replacement: string, groups: readonly AST.Node[]): string {
    this.text = text;
    this.steps = 0;
    let result = '';
    let copied = 0;
    for (let start = 0; start <= text.length; start++) {
      let end = start;
      this.captures.clear();
      if (!this.anyOf(this.tree.alternatives, start, (at) => (end = at) >= 0)) continue;
      const filled = replacement.replace(/\$([$&1-9])/g, (whole, name: string) => {
        if (name === '$' || name === '&') return name === '$' ? name : text.slice(start, end);
        const group = groups[Number(name) - 1];
        return group ? (this.captures.get(group) ?? '') : whole;
      });
      result += text.slice(copied, start) + filled;
      copied = end;
      if (!this.flags.includes('g')) break;
      start = Math.max(start, end - 1);
    }
    return result + text.slice(copied);
  }

  private anyOf(alternatives: readonly AST.Alternative[], at: number, next: Next): boolean {
    return alternatives.some(({ elements }) => this.sequence(elements, 0, at, next));
  }

  private sequence(
    elements: readonly AST.Element[],
    index: number,
    at: number,
    next: Next,
  ): boolean {
    const element = elements[index];
    if (!element) return next(at);
    return this.element(element, at, (after) => this.sequence(elements, index + 1, after, next));
  }

  private element(node: AST.Element, at: number, next: Next): boolean {
    if (this.steps++ > MAX_STEPS) throw new RangeError('the pattern takes too many steps');
    switch (node.type) {
      case 'Group':
        return this.anyOf(node.alternatives, at, next);
      case 'CapturingGroup':
        return this.anyOf(node.alternatives, at, (end) => {
          const earlier = this.captures.get(node);
          this.captures.set(node, this.text.slice(at, end));
          if (next(end)) return true;
          this.captures.set(node, earlier);
          return false;
        });
      case 'Backreference': {
        const captured = [node.resolved]
          .flat()
          .map((group) => this.captures.get(group) ?? '')
          .join('');
        const fold = (text: string): string =>
          this.flags.includes('i') ? text.toLowerCase() : text;
        return fold(this.text).startsWith(fold(captured), at) && next(at + captured.length);
      }
      case 'Quantifier':
        return this.repeat(node, 0, at, next);
      case 'Assertion':
        return this.holds(node, at) && next(at);
      default:
        return at < this.text.length && this.atom(node).test(this.text.charAt(at)) && next(at + 1);
    }
  }

  private repeat(node: AST.Quantifier, count: number, at: number, next: Next): boolean {
    const isOwed = count < node.min;
    const again = (): boolean =>
      count < node.max &&
      this.element(
        node.element,
        at,
        (end) => (isOwed || end > at) && this.repeat(node, count + 1, end, next),
      );
    if (isOwed) return again();
    return node.greedy ? again() || next(at) : next(at) || again();
  }

  private holds(node: AST.Assertion, at: number): boolean {
    const { text } = this;
    const isBreak = (index: number): boolean => this.flags.includes('m') && text[index] === '\n';
    switch (node.kind) {
      case 'start':
        return at === 0 || isBreak(at - 1);
      case 'end':
        return at === text.length || isBreak(at);
      case 'word':
        return (/\w/.test(text.charAt(at - 1)) !== /\w/.test(text.charAt(at))) !== node.negate;
      case 'lookahead':
        return this.anyOf(node.alternatives, at, () => true) !== node.negate;
      case 'lookbehind': {
        const starts = Array.from({ length: at + 1 }, (_, start) => start);
        return (
          starts.some((start) => this.anyOf(node.alternatives, start, (end) => end === at)) !==
          node.negate
        );
      }
    }
  }

  /** One character or class is safe to compile. */
  private readonly atom = memoized(
    (node: AST.Node): RegExp => new RegExp(node.raw, this.flags.replace(/[gy]/g, '')),
  );
}
