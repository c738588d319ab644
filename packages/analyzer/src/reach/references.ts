import { NONE, Op } from '@bug-hunter/code-index/internal';
import { groupBy, memoized } from '@bug-hunter/contracts/internal';
import type { Resolution } from '../resolve/resolution.js';
import type { Loaders } from './loaders.js';

const MAX_VALUES = 64;

/** Follows a value to where it is kept, to tell whether any code gets hold of it. */
export class References {
  constructor(
    private readonly r: Resolution,
    private readonly loaders?: Loaders,
  ) {}

  /** Whether a value is only exported, and never imported. A router's own methods may be called. */
  isUnused(value: number, isRouter: boolean = false): boolean {
    const { program, uses } = this.r;
    const held = new Set([value]);
    for (const node of held) {
      if (held.size > MAX_VALUES) return false;
      for (const user of uses.of(node)) {
        const op = program.op(user);
        const [first, second] = [program.operand(user, 0), program.operand(user, 1)];
        if (op === Op.Read) held.add(user);
        else if ((op === Op.Define || op === Op.Store) && second === node) {
          const holder = program.origin(first);
          if (this.isExports(holder)) {
            if (this.isImported(user, holder)) return false;
          } else if (program.op(holder) === Op.Object) held.add(holder);
          else return false;
        } else if (op === Op.Member) {
          if (!isRouter && program.text(user) !== 'prototype') return false;
        } else if (op === Op.Call && second === node && first !== node) {
          if (!isRouter || /^(?:listen|callback|routes)$/.test(program.spelling(user)))
            return false;
        } else if (!this.onlyDescribes(user, node)) return false;
      }
    }
    return true;
  }

  /** A type, a field or a parent that the value is given. */
  private onlyDescribes(user: number, node: number): boolean {
    const { program } = this.r;
    const op = program.op(user);
    if (op === Op.Call) return program.spelling(user) === '__init_subclass__';
    const isGiven = [Op.Define, Op.Store, Op.Inherit, Op.Annotate, Op.Declare].includes(op);
    return isGiven && program.operand(user, 0) === node;
  }

  private isExports(holder: number): boolean {
    const { program } = this.r;
    const { base, exports } = program.moduleOf(holder);
    if (holder === exports) return true;
    if (program.op(exports) !== Op.Member) return false;
    // JavaScript's `module`, `exports` and `module.exports`.
    const module = program.operand(exports, 0);
    if (program.op(holder) === Op.Member)
      return (
        program.text(holder) === 'exports' && program.origin(program.operand(holder, 0)) === module
      );
    return holder === module || (holder === module + 1 && program.owner(holder) === base);
  }

  private isImported(write: number, holder: number): boolean {
    const { program, uses } = this.r;
    const module = program.moduleOf(holder);
    const name = program.text(write);
    if (this.loaders?.mayLoad(module, name)) return true;
    const imports = this.imports().get(module.base);
    if (!imports) return false;
    if (name === 'exports' || name === 'default') return true;
    if (program.named(Op.Member, program.name(write)).length > 0) return true;
    // A module that is handed on as a whole may be asked for any name.
    return uses.some(imports, [Op.Read], (user, node) => {
      const op = program.op(user);
      const isField = op === Op.Call && program.operand(user, 1) === node;
      const isOwnName = op === Op.Define && program.moduleOf(user).language === 'python';
      return op !== Op.Member && !isField && !isOwnName;
    });
  }

  /** By the module that they load. */
  private readonly imports = memoized((): Map<number, number[]> => {
    const { program } = this.r;
    const own = program
      .nodes(Op.Import)
      .filter((node) => ![NONE, program.operand(node, 0)].includes(program.importTarget(node)));
    return groupBy(own, (node) => program.moduleOf(program.importTarget(node)).base);
  });
}
