import { Form, Op } from '@bug-hunter/code-index/internal';
import { MultiMap } from '../../program/multi-map.js';
import type { Resolution } from '../resolution.js';

/** Finds the interfaces and aliases that an imported name stands for. They have no value to follow. */
export class TypeNames {
  private readonly exported: MultiMap<string, number> = new MultiMap();
  private readonly names: Set<number> = new Set();
  private readonly known: Map<string, readonly number[]> = new Map();

  constructor(private readonly r: Resolution) {
    const { program } = r;
    for (const node of program.nodes(Op.Type)) {
      if (program.flag(node) !== Form.Exported) continue;
      this.exported.add(`${program.moduleOf(node).base} ${program.name(node)}`, node);
      this.names.add(program.name(node));
    }
  }

  declarationsOf(name: number): number[] {
    const { program, constants } = this.r;
    return program.candidates(name).flatMap((value) => {
      if (program.op(value) !== Op.Member) return program.op(value) === Op.Type ? [value] : [];
      // In Python an alias is a value.
      if (this.names.size === 0)
        return program
          .candidates(constants.definition(value))
          .filter((at) => program.op(at) === Op.Type);
      return this.inModule(program.operand(value, 0), program.name(value));
    });
  }

  private inModule(imported: number, name: number): readonly number[] {
    const { program, pointsTo } = this.r;
    return pointsTo.tokens(imported).flatMap((exports) => {
      const isModule = program.op(exports) === Op.Object && program.isAtTop(exports);
      return isModule ? this.exportedBy(exports, name) : [];
    });
  }

  private exportedBy(exports: number, name: number): readonly number[] {
    const { program, edges } = this.r;
    const key = `${program.owner(exports)} ${name}`;
    let found = this.known.get(key);
    if (found) return found;
    this.known.set(key, []);
    const writes = edges.atPlace(exports);
    found = [
      ...this.exported.get(key),
      ...(writes?.named(name) ?? []).flatMap(({ from }) => this.declarationsOf(from)),
    ];
    if (found.length === 0)
      found = [
        ...new Set((writes?.copies() ?? []).flatMap(({ from }) => this.inModule(from, name))),
      ];
    this.known.set(key, found);
    return found;
  }
}
