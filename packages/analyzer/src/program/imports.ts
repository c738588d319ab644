import { NONE, Op } from '@bug-hunter/code-index/internal';
import { MultiMap } from './multi-map.js';
import type { LinkedModule, Program } from './program.js';

/** Which modules of the repository import which. */
export class Imports {
  readonly of: MultiMap<LinkedModule, LinkedModule> = new MultiMap();
  readonly by: MultiMap<LinkedModule, LinkedModule> = new MultiMap();

  constructor(program: Program) {
    for (const node of program.nodes(Op.Import)) {
      const target = program.importTarget(node);
      if (target === NONE) continue;
      const [from, to] = [program.moduleOf(node), program.moduleOf(target)];
      if (from === to) continue;
      this.of.add(from, to);
      this.by.add(to, from);
    }
    // The first file of a package stands for it, and the files of one are loaded together.
    for (const module of program.packageNames.size > 0 ? program.modules : []) {
      const first = program.moduleOf(module.exports);
      for (const edges of first === module ? [] : [this.of, this.by]) {
        edges.add(first, module);
        edges.add(module, first);
      }
    }
  }

  /** These modules, and all that they load. */
  closure(starts: Iterable<LinkedModule>): Set<LinkedModule> {
    const loaded = new Set(starts);
    for (const module of loaded) for (const next of this.of.get(module)) loaded.add(next);
    return loaded;
  }
}
