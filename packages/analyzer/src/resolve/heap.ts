import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { ApiGraph } from '../models/api-graph.js';
import { MultiMap } from '../program/multi-map.js';
import type { Program } from '../program/program.js';
import { Step, isDigit } from '../program/steps.js';
import type { PointsTo } from './points-to.js';

/** What a read with an unknown key sees: every field and element. */
const EVERY_FIELD = -9;
/** A default import is two identities: a module, and its export. */
const FEW = 2;
/** Each field of a long chain of copies is sought all along it, so links this far out are counted. */
const NEAR_HOPS = 32;
const MAX_FAR_LINKS = 50_000;

type Link = [token: number, step: number, fallback: number, inherited: boolean, hops: number];

interface Copy {
  token: number;
  fallback: number;
  inherited: boolean;
  target: number;
  source: number;
}

interface Fields {
  cells: Map<number, number>;
  /** The fields that it is born with, which hide an ancestor's. */
  own: Set<number> | undefined;
  fallbacks: { token: number; inherited: boolean }[] | undefined;
}

/** The fields of each token, and the ancestors and copied objects behind them. */
export class Heap {
  /** The objects for which a field was not sought to the end of their fallbacks. */
  readonly unfinished: Set<number> = new Set();

  /** By `this.indexOf(token)`. */
  private readonly objects: (Fields | undefined)[];
  private readonly heirs: MultiMap<number, number> = new MultiMap();
  private readonly prototype: number;
  private readonly defaultName: number;
  /** Links to fallbacks wait until the own fields are known. */
  private pending: Link[] = [];
  /** Copies from or to many objects wait until it is known that the other side is not many too. */
  private copies: Copy[] = [];
  private farLinks: number = 0;

  constructor(
    private readonly program: Program,
    private readonly pointsTo: PointsTo,
    private readonly api: ApiGraph,
  ) {
    this.objects = new Array<undefined>(program.size + api.size).fill(undefined);
    this.prototype = program.intern('prototype');
    this.defaultName = program.intern('default');
  }

  isFunction(token: number): boolean {
    return token >= 0 && this.program.op(token) === Op.Function;
  }

  /** The functions that a value may be. */
  functionsAt(node: number): number[] {
    return this.pointsTo.tokens(node).filter((token) => this.isFunction(token));
  }

  /** A class's prototype and all its instances are one token. */
  instanceOf(fn: number): number {
    const self = this.program.operand(fn, 0);
    this.pointsTo.add(self, self);
    return self;
  }

  /** Whether fields that are written on this token are remembered. */
  holdsFields(token: number): boolean {
    return token >= 0 || this.api.node(token).marks.includes('shared');
  }

  isBornWith(token: number, step: number): boolean {
    return this.objects[this.indexOf(token)]?.own?.has(step) ?? false;
  }

  read(token: number, step: number, target: number): void {
    if (token < 0) this.readLibrary(token, step, target);
    if (!this.holdsFields(token)) return;
    if (step === this.prototype && this.isFunction(token)) {
      this.pointsTo.add(target, this.instanceOf(token));
      return;
    }
    this.pointsTo.connect(this.cell(token, step === Step.Element ? EVERY_FIELD : step), target);
    if (isDigit(this.program.string(step))) {
      this.pointsTo.connect(this.cell(token, Step.Element), target);
    }
  }

  write(token: number, step: number, value: number, isOwn: boolean = false): void {
    if (!this.holdsFields(token)) return;
    if (step === this.prototype && this.isFunction(token)) {
      const instance = this.instanceOf(token);
      this.pointsTo.listen(value, (methods) => {
        this.fallBack(instance, methods, true);
        if (methods >= 0 && this.program.op(methods) === Op.Object) {
          this.fallBack(methods, instance, true);
        }
      });
      return;
    }
    if (isOwn) (this.fields(token).own ??= new Set()).add(step);
    this.pointsTo.connect(value, this.cell(token, step));
  }

  /** Each token of `target` gains the fields of each token of `source`. */
  extend(target: number, source: number, inherited: boolean): void {
    const { pointsTo } = this;
    let targets = 0;
    pointsTo.listen(target, (token) => {
      if (token < 0) return;
      const isFew = targets++ < FEW;
      let sources = 0;
      pointsTo.listen(source, (fallback) => {
        const isFirst = sources++ < FEW;
        // A copy between values that may each be anything would join every object to every other.
        if (isFew && isFirst) this.fallBack(token, fallback, inherited);
        else if (isFew || isFirst) this.copies.push({ token, fallback, inherited, target, source });
      });
    });
  }

  /** A slot with what `steps` lead to from `node`. */
  follow(node: number, steps: readonly number[]): number {
    return steps.reduce((base, step) => {
      const slot = this.pointsTo.newSlot();
      this.pointsTo.listen(base, (token) => this.read(token, step, slot));
      return slot;
    }, node);
  }

  /** The token and the classes that it inherits from, nearest first. */
  ancestry(token: number): number[] {
    return this.sourcesOf(token, true);
  }

  /** The token, and all whose fields it inherits or copies. */
  sourcesOf(token: number, onlyClasses: boolean = false): number[] {
    const sources = new Set([token]);
    for (const member of sources) {
      for (const { inherited, token: source } of this.objects[this.indexOf(member)]?.fallbacks ??
        [])
        if (!onlyClasses || (inherited && source >= 0)) sources.add(source);
    }
    return [...sources];
  }

  hasHeirs(token: number): boolean {
    return this.heirs.has(token);
  }

  /** The classes that inherit from it, however indirectly. */
  descendants(token: number): number[] {
    const all = new Set([token]);
    for (const member of all) for (const heir of this.heirs.get(member)) all.add(heir);
    return [...all].slice(1);
  }

  /** Its ancestry, and the classes that inherit from it directly. */
  family(token: number): readonly number[] {
    return [...new Set([...this.ancestry(token), ...this.heirs.get(token)])];
  }

  /** The library's values that the token or one of its ancestors inherits from. */
  libraryParents(token: number): number[] {
    return this.ancestry(token)
      .flatMap((member) => this.objects[this.indexOf(member)]?.fallbacks ?? [])
      .flatMap((fallback) => (fallback.inherited && fallback.token < 0 ? [fallback.token] : []));
  }

  /** The slot of each field that is known on the token or on what it falls back on, unless `seen`. */
  *fieldsOf(token: number, seen: Set<number>): Generator<[step: number, slot: number]> {
    const fields = this.objects[this.indexOf(token)];
    if (!fields || seen.has(token)) return;
    seen.add(token);
    for (const entry of fields.cells) if (entry[0] !== EVERY_FIELD) yield entry;
    for (const fallback of fields.fallbacks ?? []) yield* this.fieldsOf(fallback.token, seen);
  }

  /** Makes the waiting links, and tells whether there were any. */
  linkFallbacks(): boolean {
    const { pending } = this;
    this.pending = [];
    for (const [token, step, fallback, inherited, hops] of pending) {
      if (inherited && this.fields(token).own?.has(step)) continue;
      if (hops > NEAR_HOPS && this.farLinks++ > MAX_FAR_LINKS) {
        this.unfinished.add(token);
        continue;
      }
      const slot = this.cell(token, step);
      if (fallback >= 0) this.pointsTo.connect(this.cell(fallback, step, hops + 1), slot);
      else this.readLibrary(fallback, step, slot);
    }
    return pending.length > 0;
  }

  /** Makes the waiting copies, and tells whether there were any. */
  linkCopies(): boolean {
    const { copies, pointsTo } = this;
    this.copies = [];
    const isFew = (node: number): boolean =>
      pointsTo.tokens(node).filter((token) => token >= 0).length <= FEW;
    for (const { token, fallback, inherited, target, source } of copies) {
      if (pointsTo.isSaturated(target) || pointsTo.isSaturated(source)) continue;
      if (isFew(target) || isFew(source)) this.fallBack(token, fallback, inherited);
    }
    return copies.length > 0;
  }

  fallBack(token: number, fallback: number, inherited: boolean): void {
    const fields = this.fields(token);
    const fallbacks = (fields.fallbacks ??= []);
    if (fallback === token || fallbacks.some((known) => known.token === fallback)) return;
    fallbacks.push({ token: fallback, inherited });
    if (inherited && fallback >= 0) this.heirs.add(fallback, token);
    for (const step of fields.cells.keys())
      this.pending.push([token, step, fallback, inherited, 0]);
  }

  private readLibrary(token: number, step: number, target: number): void {
    const node = this.api.node(token);
    const member = step >= 0 ? node.members.get(this.program.string(step)) : undefined;
    const any = node.members.get('*');
    if (member) this.pointsTo.add(target, member.token);
    if (any) this.pointsTo.add(target, any.token);
    if (member || any || node.byName || node.isOwn) return;
    const isSelf = step === this.defaultName || step === this.prototype;
    const self = step === this.prototype ? (node.result ?? this.api.opaque) : node;
    this.pointsTo.add(target, isSelf ? self.token : this.api.opaque.token);
  }

  private indexOf(token: number): number {
    return token < 0 ? this.program.size - token - 1 : token;
  }

  private fields(token: number): Fields {
    const fields = this.objects[this.indexOf(token)];
    return (
      fields ??
      (this.objects[this.indexOf(token)] = {
        cells: new Map(),
        own: undefined,
        fallbacks: undefined,
      })
    );
  }

  private cell(token: number, step: number, hops: number = 0): number {
    const { cells, fallbacks } = this.fields(token);
    let slot = cells.get(step);
    if (slot !== undefined) return slot;
    slot = this.pointsTo.newSlot();
    if (step === EVERY_FIELD) {
      for (const other of cells.values()) this.pointsTo.connect(other, slot);
    } else {
      this.pointsTo.connect(slot, cells.get(EVERY_FIELD) ?? NONE);
    }
    cells.set(step, slot);
    if (!fallbacks) return slot;
    for (const fallback of fallbacks) {
      this.pending.push([token, step, fallback.token, fallback.inherited, hops]);
    }
    return slot;
  }
}
