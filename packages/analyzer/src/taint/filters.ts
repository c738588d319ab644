import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Guards } from '../checks/guards.js';
import type { Check, Knowledge } from '../checks/knowledge.js';
import type { Effect } from '../models/schema.js';
import type { Pattern } from '../regex/pattern.js';
import type { Patterns } from '../regex/patterns.js';
import { HOLE } from '../resolve/constants.js';
import type { Edge } from '../resolve/edges.js';
import type { Resolution } from '../resolve/resolution.js';
import { FIELD } from '../validation/rules-of-fields.js';
import type { SchemaReader } from '../validation/schemas.js';
import type { Fact } from './facts.js';
import type { Path } from './paths.js';
import { Bit, isAlive, without, type Policy, type Vector } from './policy.js';
import { replacementAt } from './replacement.js';
import { slotsOf } from './slots.js';

/** Steps after which a test for forbidden text still speaks of the whole value. */
const KEEPS_TEXT = new Set(['part', 'url-part', 'decode', 'normalize']);
/** Only the nearest checks on a value count. Leaving one out can add a flow, but never hide one. */
const MAX_APPLIED = 64;
const MAX_PASSED = 1000;
const MARK = '\u0001';

/** The places that hold a value, each with the fields that lead from it to the value. */
type Holders = ReadonlyMap<number, readonly string[]>;

/** Narrows a state by the guards, escapes and conversions that a value passes. */
export class Filters {
  constructor(
    private readonly r: Resolution,
    private readonly guards: Guards,
    private readonly patterns: Patterns,
    private readonly policy: Policy,
    private readonly schemas: SchemaReader,
  ) {}

  /** Applies what is known at `node` about the part of it that `path` names. */
  guarded(node: number, path: Path, state: number, guard?: number): number {
    const { program, places } = this.r;
    let known = this.guards.at(guard ?? program.guard(node));
    if (!known) return state;
    const chain = [places.of(node)];
    for (const step of path.steps()) chain.push(places.find(chain.at(-1) ?? NONE, step));
    const subjects = chain.includes(NONE) ? chain.slice(0, chain.indexOf(NONE)) : chain;
    const holders = (): Holders => this.holders(node, path, subjects);
    for (let passed = 0, applied = 0; known && isAlive(state); known = known.outer) {
      if (passed++ === MAX_PASSED || applied === MAX_APPLIED) break;
      const { places: mentioned, knowledge } = known;
      const isMentioned = (place: number): boolean => mentioned.has(place);
      if (
        subjects.some(isMentioned) ||
        (known.hasSchema && [...holders().keys()].some(isMentioned))
      ) {
        state = this.knowing(knowledge, subjects, state, holders);
        applied++;
      }
    }
    return state;
  }

  /** Applies what is known at each of `sites`, one of which the value passes. */
  atAny(sites: readonly number[], { node, path, state }: Fact): number {
    const states = sites.map((at) => this.guarded(node, path, state, this.r.program.guard(at)));
    return states.length > 0 ? states.reduce((sum, next) => sum | next) : state;
  }

  /** The state of a value that follows `first` in a list. */
  listedAfter(first: number, state: number): number {
    return this.policy.listed?.(state, this.r.constants.template(first)) ?? state;
  }

  /** A schema also speaks of the fields of its value, so the objects that `node` is read from count. */
  private holders(node: number, path: Path, subjects: readonly number[]): Holders {
    const { program, places } = this.r;
    if (path.isCut) return new Map();
    let fields = path.steps().map((step) => program.string(step));
    const holders = new Map(subjects.map((place, at) => [place, fields.slice(at)]));
    for (let at = program.origin(node); program.op(at) === Op.Member;) {
      fields = [program.text(at), ...fields];
      at = program.origin(program.operand(at, 0));
      if (holders.has(places.of(at))) break;
      holders.set(places.of(at), fields);
    }
    return holders;
  }

  /** The state of what goes into a library call, given that of what comes out. */
  through(edge: Edge, state: number): number {
    const { flow } = edge;
    if (flow?.mode !== 'derived') return state;
    const isCleaner = flow.cleans?.includes(this.policy.kind) === true && !(state & Bit.Decoded);
    const { effect, removes } = flow;
    state |= Bit.Text;
    if (effect === 'quote') return isCleaner ? (this.policy.quoted?.(state) ?? 0) : state;
    if (isCleaner && removes === undefined) return 0;
    if (effect !== undefined) state = this.changed(edge, effect, state);
    return isCleaner ? without(this.policy, state, removes) : state;
  }

  private changed(edge: Edge, effect: Effect, state: number): number {
    const { site, from } = edge;
    const { program, constants } = this.r;
    if (effect === 'decode' || effect === 'query') state |= Bit.Decoded;
    if (effect === 'replace' || effect === 'replace-all') {
      return this.replaced(site, effect === 'replace-all', state);
    }
    const use = effect === 'part' ? constants.regexUse(site) : undefined;
    const pattern = use?.extracts && constants.regex(use.regex, 'whole');
    if (pattern) state = this.spelledBy(pattern, state);
    const values = program.arguments(site);
    const earlier = values.slice(0, Math.max(0, values.indexOf(from)));
    if (effect === 'route') return this.policy.concat(state | Bit.Built, '/a/', '');
    if (effect === 'format' || effect === 'fill') {
      const states = slotsOf(this.r, edge).map((slot) =>
        this.policy.concat(state | Bit.Built, ...slot),
      );
      return states.length > 0 ? states.reduce((sum, next) => sum | next) : state;
    }
    if (effect === 'tag') {
      const [format = NONE] = earlier;
      if (format === NONE) return state;
      const texts = program.operands(format).map((text) => constants.template(text));
      const before = texts.slice(0, earlier.length).join(HOLE);
      return this.policy.concat(state | Bit.Built, before, texts[earlier.length] ?? '');
    }
    if (effect === 'join') {
      const receiver = program.operand(site, 1);
      const between = from === receiver ? (values[0] ?? NONE) : receiver;
      const separator = program.spelling(site) === 'join' ? constants.template(between) : '';
      return this.policy.effect?.(state | Bit.Built, effect, separator) ?? state | Bit.Built;
    }
    const before = earlier.map((value) => `${constants.template(value)}/`).join('');
    return this.policy.effect?.(state, effect, before) ?? state;
  }

  /** Applies what a schema shows about the value that it validates. */
  ofField(knowledge: Knowledge | undefined, state: number): number {
    return knowledge ? this.knowing(knowledge, [FIELD], state) : state;
  }

  /** Applies the checks that are about one of the places in `subjects`. */
  knowing(
    knowledge: Knowledge,
    subjects: readonly number[],
    state: number,
    holders?: () => Holders,
  ): number {
    if (!isAlive(state)) return 0;
    if ('all' in knowledge) {
      return knowledge.all.reduce(
        (left, part) => this.knowing(part, subjects, left, holders),
        state,
      );
    }
    if ('any' in knowledge) {
      const states = knowledge.any.map((part) => this.knowing(part, subjects, state, holders));
      const worst = states.reduce((sum, next) => sum | next, 0);
      // When each branch checks something, what one of them leaves unread puts all in doubt.
      const isUnread =
        !states.includes(state) && states.some((at) => at !== 0 && !(at & Bit.Unvetted));
      return isUnread ? worst & ~Bit.Unvetted : worst;
    }
    const { place, check } = knowledge;
    if (check.is === 'vetted' && check.by && check.via.length === 0) {
      const fields = holders?.().get(place);
      if (fields) return this.ofField(this.schemas.readGiven(check.by, fields), state);
    }
    if (!subjects.includes(place)) return state;
    // A list that is put between two texts becomes text itself.
    if (check.mayBeList && state & Bit.Built) return state & ~Bit.Unvetted;
    const shared = (left: number): number => this.checked(left, check);
    const after = this.policy.check?.(state, check, shared) ?? shared(state);
    return isAlive(after) ? after : 0;
  }

  private checked(state: number, check: Check): number {
    const { via } = check;
    if (check.is === 'vetted') return state & ~Bit.Unvetted;
    if (check.is === 'safe' || check.is === 'equal' || check.is === 'listed') {
      const applies = check.is !== 'safe' || (check.kinds?.includes(this.policy.kind) ?? true);
      return applies && via.every((step) => step === 'decode') ? 0 : state;
    }
    if (!via.every((step) => KEEPS_TEXT.has(step))) return state;
    if (state & Bit.Decoded && !via.includes('decode') && check.is !== 'matched') return state;
    switch (check.is) {
      case 'without':
        return this.close(state, (vector) => vector.samples.every((at) => at.includes(check.text)));
      case 'unprefixed':
        return this.close(state, ({ samples }) => samples.every((at) => at.startsWith(check.text)));
      case 'different':
        // A loop over the characters or the segments of a text.
        return this.close(state, ({ needs }) => needs.length === 1 && needs === check.text);
      case 'unmatched':
        return this.close(state, ({ samples }) => {
          const results = this.patterns.replace(samples, check.pattern, MARK);
          return results?.every((result) => result.includes(MARK)) ?? false;
        });
      case 'matched':
        return via.includes('part') ? state : this.spelledBy(check.pattern, state);
      default:
        return state;
    }
  }

  /** Closes the attacks that need a character which a text of this pattern cannot hold. */
  private spelledBy(pattern: Pattern, state: number): number {
    const alphabet = this.patterns.alphabet(pattern);
    if (!alphabet || (state & Bit.Decoded && alphabet.test('%'))) return state;
    return this.close(state, ({ needs }) => [...needs].some((at) => !alphabet.test(at)));
  }

  /** Runs a `replace` on each vector's samples, to see which attacks survive it. */
  private replaced(site: number, everywhere: boolean, state: number): number {
    const replacement = state & Bit.Decoded ? undefined : replacementAt(this.r, site, everywhere);
    if (!replacement) return state;
    const { pattern, text = '_' } = replacement;
    return this.close(state, ({ samples, live }) => {
      const results = this.patterns.replace(samples, pattern, text);
      return results?.every((result) => !live.test(result)) ?? false;
    });
  }

  private close(state: number, isClosed: (vector: Vector) => boolean): number {
    return this.policy.vectors.reduce(
      (left, vector, at) => (left & (1 << at) && isClosed(vector) ? left & ~(1 << at) : left),
      state,
    );
  }
}
