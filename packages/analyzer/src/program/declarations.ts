import { Flag, Form, NONE, Op } from '@bug-hunter/code-index/internal';
import { remember } from '@bug-hunter/contracts/internal';
import { MultiMap } from './multi-map.js';
import type { Program } from './program.js';

/** With a `value`, the node becomes a plain use of that. */
export interface Relinking {
  value?: number;
  name?: number;
  flag?: number;
}

type Relink = (node: number, change: Relinking) => void;

const MAX_HOPS = 20;

/**
 * Settles what one file of a package cannot know of the others: which declaration a name means,
 * and which field an element of a literal fills. It asks the program nothing that is remembered.
 */
export function linkDeclarations(program: Program, relink: Relink): void {
  const linker = new Linker(program, relink);
  linker.linkNames();
  linker.linkLiterals();
}

class Linker {
  private readonly byOp: MultiMap<Op, number> = new MultiMap();

  constructor(
    private readonly program: Program,
    private readonly relink: Relink,
  ) {
    const wanted = [Op.Member, Op.Define, Op.Store, Op.Import, Op.Annotate, Op.Inherit];
    for (let node = 0; node < program.size; node++)
      if (wanted.includes(program.op(node))) this.byOp.add(program.op(node), node);
  }

  /** A name that is declared once and never assigned is its value. Any other stays a field. */
  linkNames(): void {
    const { program, byOp } = this;
    const declared = new Map<number, Map<number, number>>();
    const namesAt = (base: number): Map<number, number> | undefined => {
      const holder = this.behind(base);
      if (!program.packageNames.has(holder)) return undefined;
      return remember(declared, holder, () => new Map<number, number>());
    };
    for (const define of byOp.get(Op.Define)) {
      const names = namesAt(program.operand(define, 0));
      const name = program.name(define);
      names?.set(name, names.has(name) ? NONE : program.operand(define, 1));
    }
    this.linkImports(declared);
    for (const store of byOp.get(Op.Store))
      namesAt(program.operand(store, 0))?.set(program.name(store), NONE);
    for (const member of byOp.get(Op.Member)) {
      if (program.op(member) !== Op.Member) continue;
      const value = namesAt(program.operand(member, 0))?.get(program.name(member)) ?? NONE;
      if (value !== NONE) this.relink(member, { value });
    }
  }

  /** A package is known by the name that it declares, which its path need not show. */
  private linkImports(declared: ReadonlyMap<number, ReadonlyMap<number, number>>): void {
    const { program, byOp } = this;
    const imports = new Map<string, number>();
    for (const node of byOp.get(Op.Import)) {
      const name = program.packageNames.get(program.importTarget(node));
      if (name !== undefined) imports.set(`${program.moduleOf(node).base} ${name}`, node);
    }
    for (const member of byOp.get(Op.Member)) {
      const names = declared.get(program.operand(member, 0));
      if (!names || names.has(program.name(member))) continue;
      const value = imports.get(`${program.moduleOf(member).base} ${program.text(member)}`);
      if (value !== undefined) this.relink(member, { value });
    }
  }

  linkLiterals(): void {
    const { program, byOp } = this;
    const fields = new MultiMap<number, number>();
    const parents = new Map<number, number>();
    for (const node of byOp.get(Op.Inherit))
      parents.set(this.typeHolding(node), program.operand(node, 1));
    for (const define of byOp.get(Op.Define)) {
      const isMethod = program.op(program.operand(define, 1)) === Op.Function;
      if (!isMethod) fields.add(this.typeHolding(define), define);
    }
    const types = new Map<number, number>();
    for (const node of byOp.get(Op.Annotate)) {
      if (program.flag(node) !== Flag.Makes) continue;
      const [object = NONE, type = NONE] = program.operands(node);
      if (program.op(type) === Op.Type && program.flag(type) === Form.Part) {
        // The element of a named list, whose type is that of the list's stand-in.
        const list = parents.get(this.behind(program.operand(type, 0))) ?? NONE;
        const held = program.op(list) === Op.Array ? program.operand(list, 0) : NONE;
        const isTyped = held !== NONE && program.op(held + 1) === Op.Annotate;
        if (isTyped) this.relink(type, { value: program.operand(held + 1, 1), flag: 0 });
      }
      types.set(object, this.behind(type));
    }
    for (const define of byOp.get(Op.Define)) {
      const type = types.get(program.operand(define, 0));
      const own =
        type !== undefined && program.flag(type) === Flag.Structure ? fields.get(type) : [];
      const field =
        program.flag(define) === Flag.Positional
          ? own[Number(program.text(define))]
          : own.find((one) => program.name(one) === program.name(define));
      if (field === undefined) continue;
      this.relink(define, { name: program.name(field), flag: program.flag(field) & Flag.Embedded });
    }
  }

  /** The type on whose prototype a node writes, or `NONE`. */
  private typeHolding(node: number): number {
    const { program } = this;
    const holder = program.operand(node, 0);
    return program.is(holder, Op.Member, 'prototype') ? program.operand(holder, 0) : NONE;
  }

  private behind(node: number): number {
    const { program } = this;
    for (let hops = 0; hops < MAX_HOPS; hops++) {
      const isUse = program.op(node) === Op.Read && program.arity(node) === 1;
      const next = isUse ? program.operand(node, 0) : program.importTarget(node);
      if (next === NONE) break;
      node = next;
    }
    return node;
  }
}
