import { NONE, Op } from '@bug-hunter/code-index/internal';
import { MultiMap } from '../program/multi-map.js';
import type { LinkedModule } from '../program/program.js';
import type { Resolution } from '../resolve/resolution.js';

/** The imports that a bundler cannot drop: those that are neither types nor only passed on by an index file. */
export class UsedImports {
  private readonly members: MultiMap<LinkedModule, number> = new MultiMap();

  constructor(private readonly r: Resolution) {
    const { program } = r;
    const exported = new Set(program.modules.map(({ exports }) => exports));
    for (const node of program.nodes(Op.Member))
      if (exported.has(program.origin(program.operand(node, 0))) && this.isUsed(node))
        this.members.add(program.moduleOf(node), node);
  }

  /** Each name that a module uses, with the module that it takes it from. */
  names(module: LinkedModule): { name: string; from: LinkedModule }[] {
    const { program } = this.r;
    return this.members.get(module).map((node) => ({
      name: program.text(node),
      from: program.moduleOf(program.origin(program.operand(node, 0))),
    }));
  }

  /** These modules, and those whose functions they use. */
  closure(starts: readonly LinkedModule[]): Set<LinkedModule> {
    const { program, pointsTo, heap } = this.r;
    const all = new Set(starts);
    for (const module of all)
      for (const node of this.members.get(module))
        for (const token of pointsTo.isSaturated(node) ? [] : pointsTo.tokens(node))
          if (heap.isFunction(token)) all.add(program.moduleOf(token));
    return all;
  }

  private isUsed(node: number): boolean {
    const { program, uses } = this.r;
    const { exports, path } = program.moduleOf(node);
    return uses.some([node], [Op.Read], (user) => {
      const op = program.op(user);
      const holder = op === Op.Define || op === Op.Store ? program.operand(user, 0) : NONE;
      // A page may be nothing but `export { default } from …`.
      const isPassedOn = program.origin(holder) === exports && /(?:^|\/)index\.\w+$/.test(path);
      return op !== Op.Annotate && !isPassedOn;
    });
  }
}
