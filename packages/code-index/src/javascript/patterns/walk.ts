import { bisect } from '@bug-hunter/contracts/internal';
import type { Fault } from '../../ir/module-ir.js';
import { quoteCode } from '../../quote-code.js';
import type { ts } from '../typescript.js';
import { Scopes } from './scopes.js';

/** A bound on look-ahead keeps the work linear in a block of thousands of statements. */
const MAX_FOLLOWING = 30;

/** By the name of a kind of node, the function that is given each node of that kind. */
export type Visitor = Partial<
  Record<keyof typeof ts.SyntaxKind, (node: never, walk: Walk) => void>
>;

/** Where a walk over one file stands, and what it has found. */
export class Walk {
  readonly faults: (Omit<Fault, 'node'> & { at: ts.Node; owner: ts.Node })[] = [];
  /** Flags for calls that are faulty or not depending on what they resolve to. */
  readonly callFlags: Map<ts.Node, number> = new Map();
  /** The nodes around the current one, outermost first. */
  readonly ancestors: ts.Node[] = [];
  readonly scopes: Scopes;
  /** The function or file that holds the current node. */
  owner: ts.Node;
  /** The id of the rule that is looking at the current node. */
  rule: string = '';

  constructor(readonly file: ts.SourceFile) {
    this.scopes = new Scopes(file);
    this.owner = file;
  }

  get parent(): ts.Node {
    return this.ancestors.at(-1) ?? this.file;
  }

  /** The ancestors inside the current function, innermost first. */
  enclosing(): ts.Node[] {
    return this.ancestors.slice(this.ancestors.lastIndexOf(this.owner) + 1).reverse();
  }

  /** The statements of `block` that come after the node. */
  following(node: ts.Node, block: ts.Node): ts.Statement[] {
    const statements: readonly ts.Statement[] = (block as Partial<ts.Block>).statements ?? [];
    const next = bisect(statements, ({ pos }) => pos < node.end);
    return statements.slice(next, next + MAX_FOLLOWING);
  }

  text(node: ts.Node): string {
    return node.getText(this.file);
  }

  quote(code: ts.Node | string): string {
    return quoteCode(typeof code === 'string' ? code : this.text(code));
  }

  mark(call: ts.Node, flag: number): void {
    this.callFlags.set(call, (this.callFlags.get(call) ?? 0) | flag);
  }

  report(at: ts.Node, claim: string, trigger: string): void {
    this.faults.push({ kind: this.rule, at, owner: this.owner, claim, trigger });
  }
}
