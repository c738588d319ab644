import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import { memoized } from '@bug-hunter/contracts/internal';
import { MultiMap } from '../program/multi-map.js';
import { wordsOf } from '../program/words.js';
import type { Invocation } from './call-graph.js';
import type { Method, Methods } from './methods.js';
import { From, Provenance } from './provenance.js';
import type { Resolution } from './resolution.js';

/** Methods of the language's own values, and of the browser's, that no row has a reason to name. */
const COMMON =
  'delete clear close destroy dispose remove start stop reset toggle focus blur click flush cancel abort emit off once next complete subscribe toJSON preventDefault stopPropagation addEventListener removeEventListener getAttribute setAttribute appendChild __str__ index popitem discard union seek tell';
/** A receiver with such a word in its name is no list, map or text. */
const ROLE = /^(?:service|repo|dao|manager|controller|helper|provider|gateway)$/;

/**
 * Matches by name the method calls that neither a flow nor a type has resolved. Each namesake is
 * judged alone, so that another one changes nothing.
 */
export class Namesakes {
  /** The methods that the code calls on each place. */
  private readonly called: MultiMap<number, number> = new MultiMap();
  private readonly libraryNames: ReadonlySet<string>;
  private readonly provenance: Provenance;

  constructor(
    private readonly r: Resolution,
    private readonly methods: Methods,
    private readonly required: (receiver: number) => number[],
  ) {
    this.libraryNames = new Set([...r.api.memberNames(), ...COMMON.split(' ')]);
    this.provenance = new Provenance(r);
  }

  /** `settle` moves identities on. */
  run(settle: () => void): void {
    const { program, places, calls } = this.r;
    const open: [site: number, callee: number][] = [];
    for (const site of program.nodes(Op.Call)) {
      const callee = program.origin(program.operand(site, 0));
      if (
        program.op(callee) !== Op.Member ||
        !calls.targets.get(site).every(({ fn }) => this.isStub(fn))
      )
        continue;
      this.called.add(places.of(program.operand(callee, 0)), program.name(callee));
      if (this.methods.named(program.name(callee)).length > 0) open.push([site, callee]);
    }
    const found = new Map(open.map(([site, callee]) => [site, this.callsAt(site, callee)]));
    // What one such call gives may show which method the next one means.
    const waits = (site: number): boolean =>
      program
        .candidates(program.operand(site, 1))
        .some((value) => found.get(value)?.some(({ kind }) => kind === 'inferred'));
    const waiting = [...found].filter(([site, matches]) => matches.length > 0 && waits(site));
    const known = new Map(waiting.map(([site]) => [site, calls.targets.get(site).length]));
    for (const [site, matches] of found)
      if (!known.has(site)) for (const call of matches) calls.invoke(call);
    if (waiting.length > 0) settle();
    for (const [site, matches] of waiting)
      if (calls.targets.get(site).length === known.get(site))
        for (const call of matches) calls.invoke(call);
  }

  private callsAt(site: number, callee: number): Invocation[] {
    const { program, pointsTo, api, places, packages } = this.r;
    const receiver = program.operand(callee, 0);
    const name = program.name(callee);
    const selectors = pointsTo
      .tokens(callee)
      .filter((token) => token < 0)
      .map((token) => api.node(token));
    if (selectors.some((selector) => selector !== api.opaque && !selector.byName)) return [];
    const required = this.required(receiver);
    const isDeclared = required.includes(name) || this.r.calls.targets.has(site);
    const from = this.provenance.of(receiver);
    if (from === From.Data && !isDeclared) return [];
    // An instance of a library's class has none of the repository's methods.
    const made = program.origin(receiver);
    if (from === From.Library && program.op(made) === Op.New && !this.r.calls.targets.has(made))
      return [];
    const wanted = [...new Set([...required, ...this.called.get(places.of(receiver))])];
    const isCommon = this.libraryNames.has(program.text(callee));
    const isModelled = selectors.some(({ byName, isAside }) => byName && !isAside);
    const isTelling = !isCommon && wordsOf(program.text(callee)).includes(' ');
    const words = this.wordsFor(receiver);
    const isService = words.some((word) => ROLE.test(word));
    const kindOf = (method: Method): Invocation['kind'] | undefined => {
      if (isDeclared) return 'inferred';
      const agrees =
        words.length > 0 && words.every((word) => this.wordsOfHolder(method).has(word));
      if (agrees && isService) return 'inferred';
      if (isModelled) return undefined;
      if (from === From.Library)
        return (agrees || isTelling) && this.isLent(method) ? 'inferred' : undefined;
      return agrees || !isCommon ? 'inferred' : 'guessed';
    };
    const found = new Map<number, Invocation>();
    for (const method of this.methods.named(name)) {
      const { fn } = method;
      const kind = packages.canImport(site, fn) ? kindOf(method) : undefined;
      if (!kind || this.isStub(fn) || !this.fits(method, wanted)) continue;
      // A function that is called without its holder is a module's, or else a callback.
      if (program.operand(site, 1) === NONE && !program.isAtTop(fn)) continue;
      if (found.get(fn)?.kind !== 'inferred') found.set(fn, { site, fn, kind });
    }
    return [...found.values()];
  }

  /** "user service" for `this.userService` and for `ctx.service.user`. */
  private wordsFor(receiver: number): string[] {
    const { program } = this.r;
    const own = stemsOf(program.isCall(receiver) ? '' : program.text(receiver));
    const outer =
      program.op(receiver) === Op.Member ? stemsOf(program.text(program.operand(receiver, 0))) : [];
    return own.length > 0 && outer.length === 1 && ROLE.test(outer[0] ?? '')
      ? [...own, ...outer]
      : own;
  }

  /** Those of its class or variable, and of its file's path. */
  private readonly wordsOfHolder = memoized((method: Method): ReadonlySet<string> => {
    const { program } = this.r;
    const { fn, holder } = method;
    const folders = program
      .moduleOf(fn)
      .path.split('/')
      .slice(-2)
      .map((part) => part.replace(/\.\w+$/, ''));
    const names = [...folders, program.text(holder), ...program.text(fn).split('.').slice(0, -1)];
    return new Set(names.flatMap((name) => stemsOf(name.replaceAll('.', ' '))));
  });

  /** A method that does nothing with what it is given, as those of a protocol. */
  private isStub(fn: number): boolean {
    const { program, bodies, language } = this.r;
    if (!language.hasPythonObjects || program.flag(fn) & Flag.Constructor) return false;
    const isEmpty = (value: number): boolean => program.op(value) === Op.Literal;
    return (
      program.returns(fn).every(isEmpty) &&
      bodies.of(fn).every((node) => program.op(node) !== Op.Call && program.op(node) !== Op.Store)
    );
  }

  /** Whether its holder has the other methods that the receiver is known to have. */
  private fits({ holder }: Method, wanted: readonly number[]): boolean {
    const { pointsTo, heap } = this.r;
    const tokens = pointsTo.tokens(holder);
    const has = (token: number): boolean =>
      token < 0 ||
      heap.libraryParents(token).length > 0 ||
      [token, ...heap.descendants(token)].some((one) =>
        wanted.every(
          (name) =>
            this.methods.has(one, name) || this.libraryNames.has(this.r.program.string(name)),
        ),
      );
    return tokens.length === 0 || wanted.length === 0 || tokens.some(has);
  }

  /** Whether a library may hand the method's holder back: as a row of an ORM, or a service that it loads. */
  private isLent({ fn, holder }: Method): boolean {
    const { program, pointsTo, heap, calls, library } = this.r;
    if (program.arguments(fn).some((at) => library.entries.has(at) || library.filled.has(at)))
      return false;
    const isLibrarys = (token: number): boolean =>
      token < 0 || heap.libraryParents(token).length > 0;
    return !calls.callers.has(fn) || pointsTo.tokens(holder).every(isLibrarys);
  }
}

function stemsOf(name: string): string[] {
  return wordsOf(name.replace(/^[#$]/, ''))
    .split(' ')
    .filter(Boolean)
    .map((word) =>
      word
        .replace(/ies$/, 'y')
        .replace(/s$/, '')
        .replace(/^repository$/, 'repo'),
    );
}
