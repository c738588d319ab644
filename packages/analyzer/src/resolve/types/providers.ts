import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import { MultiMap } from '../../program/multi-map.js';
import type { Resolution } from '../resolution.js';

/** A name, or else the node that makes a class, a symbol or a token. */
export type Key = string | number;

/** `register(key, value)`, or `register({ key: value })`. */
const REGISTERS =
  /^(?:register(?:Instance|Singleton|Type|_value|_factory)?|decorate(?:Request|Reply)?|set|provide(?:Class|Value|Factory)?|bind|singleton|factory|service|value|constant)$/;
/** `bind(key).to(value)` */
const BINDS = /^to(?:ConstantValue|DynamicValue|ResolvedValue|Factory|Service|Class|Value)?$/;
/** The fields of `{ provide: key, useClass: value }`. */
const KEYS = ['provide', 'token', 'id'];
export const RECIPES: readonly string[] = [
  'useClass',
  'useValue',
  'useFactory',
  'useExisting',
  'useToken',
];

/**
 * What the program leaves with a library under a key, to ask for it elsewhere: the providers of an
 * injection container, and the services on an application or a context.
 */
export class Providers {
  private readonly given: MultiMap<Key, number> = new MultiMap();

  constructor(private readonly r: Resolution) {
    const { program } = r;
    const recipes = new Set(RECIPES.map((name) => program.intern(name)));
    for (const node of program.nodes(Op.Store, Op.Define, Op.Call)) {
      const [holder = NONE, value = NONE] = program.operands(node);
      if (program.op(node) === Op.Call) this.addCall(node);
      else if (recipes.has(program.name(node))) this.addRecipe(holder);
      else if (program.op(node) === Op.Store && this.isForeign(holder))
        this.add(program.text(node), value);
    }
  }

  /** Two packages share a container only if one of them imports the other. */
  of(key: Key | undefined, asker: number): readonly number[] {
    const { packages } = this.r;
    const given = key === undefined ? [] : this.given.get(key);
    return given.filter((at) => packages.canImport(asker, at) || packages.canImport(at, asker));
  }

  has(key: Key): boolean {
    return this.given.has(key);
  }

  keyOf(node: number): Key | undefined {
    const { program, constants, heap } = this.r;
    if (node === NONE) return undefined;
    const functions = heap.functionsAt(node);
    if (functions.length === 1) return functions[0];
    const made = constants.definition(node);
    if (program.op(made) === Op.String) return program.text(made);
    // Each `Symbol.for('a')` is the same.
    if (program.spelling(made) === 'for') return constants.text(program.argument(made, 0));
    return program.isCall(made) ? made : undefined;
  }

  /** Whether a value is a library's, or comes from code that is not known. */
  isForeign(node: number): boolean {
    return this.r.pointsTo.tokens(node).every((token) => token < 0);
  }

  private add(key: Key | undefined, value: number): void {
    if (key !== undefined && value !== NONE) this.given.add(key, value);
  }

  private addRecipe(object: number): void {
    const { program, edges } = this.r;
    for (const name of KEYS) {
      for (const { from } of edges.atPlace(object)?.named(program.intern(name)) ?? [])
        this.add(this.keyOf(from), object);
    }
  }

  private addCall(site: number): void {
    const { program, calls, pointsTo } = this.r;
    const first = program.argument(site, 0);
    if (first === NONE || calls.targets.has(site)) return;
    const name = program.spelling(site);
    const receiver = program.origin(program.operand(site, 1));
    if (program.flag(site) & Flag.Decorates) {
      // `@Service(key) class {}`
      const decorator = program.operand(site, 0);
      if (program.isCall(decorator) && /^(?:Service|provide)$/.test(program.spelling(decorator)))
        this.add(this.keyOf(program.argument(decorator, 0)), first);
    } else if (BINDS.test(name) && program.isCall(receiver)) {
      this.add(this.keyOf(program.argument(receiver, 0)), first);
    } else if (/^(?:Factory|Singleton|ThreadSafeSingleton|Resource)$/.test(name)) {
      this.addEntries(program.keywords(site));
    } else if (REGISTERS.test(name) && receiver !== NONE && this.isForeign(receiver)) {
      if (program.argument(site, 1) !== NONE)
        this.add(this.keyOf(first), program.argument(site, 1));
      else if (name === 'register')
        for (const token of pointsTo.tokens(first)) this.addEntries(token);
    }
  }

  private addEntries(object: number): void {
    const { program, edges } = this.r;
    if (program.op(object) !== Op.Object) return;
    for (const { from, toSteps } of edges.fieldsOf(object))
      this.add(program.string(toSteps[0] ?? NONE), from);
  }
}
