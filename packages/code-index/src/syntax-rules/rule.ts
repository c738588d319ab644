import type { LineMap, RuleInfo, Basis } from '@bug-hunter/contracts/internal';
import type { Node } from 'web-tree-sitter';
import type { Names } from '../go/shapes.js';
import type { Syntax } from '../go/syntax.js';
import type { Fault } from '../ir/module-ir.js';
import type { Visitor } from '../javascript/patterns/walk.js';

interface Advice {
  help: string;
  example: { file?: string; buggy: string; fixed: string };
}

export type Found<At = Node> = Omit<Fault, 'kind' | 'node'> & { at: At };

/**
 * A bug that shows in the syntax of one file. It is sought while the file is parsed, and the
 * analyzer reports it. Use `ts` and `Kind` only inside functions, or listing rules loads the compiler.
 */
export interface SyntaxRule extends RuleInfo, Advice {
  /** What it misses, or reports wrongly. */
  limits: string;
  /** The language of `help` and `example`; `javascript` by default. */
  language?: string;
  alsoFor?: Readonly<Record<string, Advice>>;
  tier: Basis;
  /** What the trace says at the faulty code. */
  note: string;
  /** It compares texts, and so is silent where characters were lost in decoding. */
  restsOnEqualText?: boolean;
  /** It is silent at the top of a notebook, whose cells show their last value and run in any order. */
  isUsualInCells?: boolean;
  javascript?: Visitor;
  /**
   * By type of node, or `unassigned` for a read to which no path has given a value. A function gets
   * every such node, so it starts with a test that reads few nodes.
   */
  python?: Readonly<Record<string, (node: Node, lines: LineMap) => Found | undefined>>;
  /** By type of node, for those that the lowering hands to `seekFaults`. A call has no arguments. */
  go?: Readonly<Record<string, (node: Syntax, names: Names) => Found<Syntax> | undefined>>;
}

/** The advice, and a file that is fixed by writing `right` in place of `wrong`. */
export function pythonForm(help: string, buggy: string, wrong: string, right: string): Advice {
  return { help, example: { file: 'example.py', buggy, fixed: buggy.replace(wrong, right) } };
}

/** The same for the declarations of a Go file. */
export function goForm(help: string, code: string, wrong: string, right: string): Advice {
  const buggy = `package example\n\n${code}`;
  return { help, example: { file: 'example.go', buggy, fixed: buggy.replace(wrong, right) } };
}
