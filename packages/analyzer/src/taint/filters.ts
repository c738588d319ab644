import { NONE, Op } from '@bug-hunter/code-index/internal';
import { cleanedOf } from '../checks/cleaned-texts.js';
import { cutsShort, expressionOf, keepsStart, lackedBy } from '../checks/expressions.js';
import type { Guards } from '../checks/guards.js';
import { isLoose, isOfHost, rewrite, type Check, type Knowledge } from '../checks/knowledge.js';
import { laterUses } from '../checks/later-uses.js';
import { Repeats } from '../checks/repeats.js';
import { pathOfSegments } from '../checks/segments.js';
import { covers, type Effect } from '../models/schema.js';
import type { Pattern } from '../regex/pattern.js';
import { HOLE } from '../resolve/constants.js';
import type { Edge } from '../resolve/edges.js';
import type { Resolution } from '../resolve/resolution.js';
import { FIELD, SHORT } from '../validation/rules-of-fields.js';
import type { SchemaReader } from '../validation/schemas.js';
import { Appends } from './appends.js';
import { ChosenKeys } from './chosen-keys.js';
import type { Fact } from './facts.js';
import type { Path } from './paths.js';
import { Bit, asNoString, either, isAlive, ofAnyType } from './bits.js';
import { close, without, type CompiledPolicy } from './compile.js';
import {
  meetsBackslash,
  pairsAt,
  replacementAt,
  textBefore,
  type Replacement,
} from './replacement.js';
import { slotsOf } from './slots.js';
import { givesString } from './strings.js';

/** Steps after which a test for forbidden text still speaks of the whole value. */
const KEEPS_TEXT = new Set(['part', 'url-part', 'join-url', 'decode', 'normalize']);
/** Only the nearest checks on a value count. Leaving one out can add a flow, but never hide one. */
const MAX_APPLIED = 64;
const MAX_PASSED = 1000;
const OPEN_FILE = /^(?:BytesIO|StringIO|TextIOWrapper)$/;
/** The methods that put an argument into their receiver. */
const INSERTS = /^(?:[rR]eplace(?:All)?|concat|format(?:_map)?|(?:safe_)?substitute)$/;
const BY_BACKSLASH = /^(?:command|sql|code)$/;
const MARK = '\u0001';

/** The places that hold a value, each with the fields that lead from it to the value. */
type Holders = ReadonlyMap<number, readonly string[]>;

/** What checks may be about: the places on the way to a value, and that of the value itself. */
interface Subject {
  places: readonly number[];
  own: number;
  holders?: () => Holders;
  isPathOfUrl?: boolean;
}

const OF_FIELD: Subject = { places: [FIELD], own: FIELD };
/** A row may hold any text that was saved, but names only what the program has made or allowed. */
const NAMES_THINGS = /^(?:path|request|redirect)$/;

/** Narrows a state by the guards, escapes and conversions that a value passes. */
export class Filters {
  private readonly repeats: Repeats;
  private readonly keys: ChosenKeys;
  private readonly appends: Appends;
  private heard: Knowledge[] | undefined;

  constructor(
    private readonly r: Resolution,
    private readonly guards: Guards,
    private readonly policy: CompiledPolicy,
    private readonly schemas: SchemaReader,
  ) {
    this.repeats = new Repeats(r, guards, FIELD);
    this.keys = new ChosenKeys(r, this, policy);
    this.appends = new Appends(r);
  }

  /** Applies what is known at `site` about the part of `node` that `path` names. */
  guarded(node: number, path: Path, state: number, site: number = node): number {
    const { places } = this.r;
    if (path.length === 0 && site === node) {
      state = this.computed(node, state);
      const later = laterUses(this.r, node);
      if (later.length > 0) state = this.atAny(later, { node, path, state });
    }
    let known = this.guards.at(site);
    if (!known) return state;
    const chain = [places.of(node)];
    for (const step of path.steps()) chain.push(places.find(chain.at(-1) ?? NONE, step));
    const subjects = chain.includes(NONE) ? chain.slice(0, chain.indexOf(NONE)) : chain;
    const holders = (): Holders => this.holders(node, path, subjects);
    const isPathOfUrl =
      this.policy.kind === 'redirect' && this.r.program.string(path.head) === 'pathname';
    const subject = { places: subjects, own: chain.at(-1) ?? NONE, holders, isPathOfUrl };
    for (let passed = 0, applied = 0; known && isAlive(state); known = known.outer) {
      if (passed++ === MAX_PASSED || applied === MAX_APPLIED) break;
      const { shown } = known;
      const isMentioned = (place: number): boolean => shown.places.has(place);
      if (
        subjects.some(isMentioned) ||
        (shown.hasSchema && [...holders().keys()].some(isMentioned))
      ) {
        const knowledge = shown.knowledge();
        if (knowledge) state = this.applied(knowledge, subject, state);
        applied++;
      }
    }
    return state;
  }

  /** Applies what is known at each of `sites`, one of which the value passes. */
  atAny(sites: readonly number[], { node, path, state }: Fact): number {
    const states = sites.map((at) => this.guarded(node, path, state, at));
    return states.length > 0 ? either(states) : state;
  }

  /** Applies what the expression that gives a value shows, and what has been checked of its like. */
  private computed(node: number, state: number): number {
    if (this.policy.fromStart && keepsStart(this.r, node)) state = this.policy.fromStart(state);
    if (this.policy.segment && pathOfSegments(this.r, node) !== NONE)
      state = this.policy.segment(state);
    for (const test of cleanedOf(this.r, node)) state = this.checked(state, { ...test, via: [] });
    const made = expressionOf(this.r, node);
    if (!made) return state;
    const lacked = state & Bit.Decoded ? undefined : lackedBy(made);
    if (lacked) state = close(this.policy, state, ({ needs }) => needs.includes(lacked));
    return this.ofField(this.repeats.at(node, made), state);
  }

  /** The state of a value that follows `first` in a list. */
  listedAfter(first: number, state: number): number {
    return this.policy.listed?.(state, this.r.constants.template(first)) ?? state;
  }

  /** A schema also speaks of the fields of its value, so the objects that `node` is read from count. */
  private holders(node: number, path: Path, subjects: readonly number[]): Holders {
    const { program, places } = this.r;
    if (path.isCut) return new Map();
    let fields = path.names(program);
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
    const { flow, site, from, to, fromSteps } = edge;
    if (flow && to === site) {
      state = this.computed(site, state);
      const isWhole = from === this.r.program.operand(site, 1) && fromSteps.length === 0;
      if (isWhole && cutsShort(this.r, site)) state = this.ofField(SHORT, state);
      const name = this.r.program.spelling(site);
      if (name === 'filter') {
        const kept = this.guards.quantifiers.accepted(this.r.program.argument(site, 0), FIELD);
        state = this.ofField(kept, state);
      }
      // A function that takes a path or an open file is given the file.
      if (this.policy.kind === 'path' && OPEN_FILE.test(name) && !(state & Bit.Text)) return 0;
    }
    if (flow?.mode !== 'derived') return state;
    if (state & Bit.NoString) state = givesString(this.r, edge) ? 0 : ofAnyType(state);
    const isCleaner = covers(flow.cleans, this.policy.kind) && !(state & Bit.Decoded);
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
      const all = pairsAt(this.r, site) ?? [replacementAt(this.r, site, effect === 'replace-all')];
      return all.reduce((left, replacement) => this.replaced(site, replacement, left), state);
    }
    const use = effect === 'part' ? constants.regexUse(site) : undefined;
    const pattern = use?.extracts && constants.regex(use.regex, 'whole');
    if (pattern) state = this.spelledBy(pattern, state);
    const values = program.arguments(site);
    const isSpread = (value: number): boolean =>
      effect === 'join-path' &&
      program.op(value) === Op.Spread &&
      program.operand(value, 0) === from;
    const position = values.findIndex((value) => value === from || isSpread(value));
    const earlier = values.slice(0, Math.max(0, position));
    if (effect === 'route') return this.policy.concat(state | Bit.Built, '/a/', '');
    if (effect === 'append')
      return this.policy.concat(state | Bit.Built, ...this.appends.around(edge));
    if (effect === 'as-host') return this.policy.concat(state | Bit.Built, 'https://', '');
    if (effect === 'after-host') return this.policy.concat(state | Bit.Built, 'https://a/', '');
    if (effect === 'base-url') {
      const path = constants.template(values[position === 0 ? 1 : 0] ?? NONE);
      return this.policy.concat(state | Bit.Built, '', path.replace(/^(?=\w)/, '/'));
    }
    if (effect === 'format' || effect === 'fill') {
      const states = slotsOf(this.r, edge)?.map((slot) =>
        this.policy.concat(state | Bit.Built, ...slot),
      );
      return states?.reduce((sum, next) => sum | next, 0) ?? state;
    }
    if (effect === 'tag') {
      const [format = NONE] = earlier;
      if (format === NONE) return state;
      const texts = program.operands(format).map((text) => constants.template(text));
      const before = texts.slice(0, earlier.length).join(HOLE);
      return this.policy.concat(state | Bit.Built, before, texts[earlier.length] ?? '');
    }
    if (effect === 'join' && this.policy.inserted && INSERTS.test(program.spelling(site)))
      return this.policy.inserted(state | Bit.Built, textBefore(this.r, site));
    if (effect === 'join') {
      const receiver = program.operand(site, 1);
      const between = from === receiver ? (values[0] ?? NONE) : receiver;
      const separator = /^[jJ]oin$/.test(program.spelling(site)) ? constants.template(between) : '';
      return this.policy.effect?.(state | Bit.Built, effect, separator) ?? state | Bit.Built;
    }
    // `base / name` follows its receiver.
    const base = program.operand(site, 1);
    if (/^(?:joinpath|__truediv__)$/.test(program.spelling(site)) && from !== base)
      earlier.unshift(base);
    const before = earlier.map((value) => `${constants.template(value)}/`).join('');
    const last = values.at(-1) ?? from;
    const end = last === from ? undefined : constants.template(last);
    return this.policy.effect?.(state, effect, before, end) ?? state;
  }

  /** Applies what a schema shows about the value that it validates. */
  ofField(knowledge: Knowledge | undefined, state: number): number {
    return knowledge ? this.applied(knowledge, OF_FIELD, state) : state;
  }

  /** The checks of a value that are applied while `step` runs, outermost first. */
  during(step: () => void): Knowledge[] {
    const heard: Knowledge[] = (this.heard = []);
    step();
    this.heard = undefined;
    return heard;
  }

  private applied(knowledge: Knowledge, subject: Subject, state: number): number {
    // A parsed URL is checked by its host, and used by another field.
    const isOwn = (place: number, check: Check): boolean =>
      place === subject.own ||
      (subject.places.includes(place) && (isOfHost(check) || check.is === 'screened'));
    const own =
      this.heard &&
      rewrite(knowledge, (place, check) => (isOwn(place, check) ? { place, check } : undefined));
    if (own) this.heard?.unshift(own);
    return this.knowing(knowledge, subject, state);
  }

  /** Applies the checks that are about the subject. */
  private knowing(knowledge: Knowledge, subject: Subject, state: number): number {
    if (!isAlive(state)) return 0;
    if ('all' in knowledge)
      return knowledge.all.reduce((left, part) => this.knowing(part, subject, left), state);
    if ('any' in knowledge) {
      const states = knowledge.any.map((part) => this.knowing(part, subject, state));
      const worst = either(states);
      // When each branch checks something, what one of them leaves unread puts all in doubt.
      const isUnread =
        !states.includes(state) && states.some((at) => at !== 0 && !(at & Bit.Unvetted));
      return isUnread ? worst & ~Bit.Unvetted : worst;
    }
    const { place, check } = knowledge;
    if (check.of !== undefined) return state;
    if (check.is === 'no-string') return place === subject.own ? asNoString(state) : state;
    if (check.is === 'vetted' && check.by && check.via.length === 0) {
      const fields = subject.holders?.().get(place);
      if (fields) return this.ofField(this.schemas.readGiven(check.by, fields), state);
    }
    if (!subject.places.includes(place)) return state;
    // Only the end of a host says anything.
    if (
      isLoose(check) &&
      !(check.is === 'suffixed' && /^(?:request|redirect)$/.test(this.policy.kind))
    )
      return state;
    if (check.is === 'screened') return state;
    // The path of a URL at the right host may still start with two slashes.
    if (subject.isPathOfUrl && isOfHost(check)) return state;
    const refined =
      check.is === 'vetted' && this.guards.quantifiers.accepted(check.predicate ?? NONE, FIELD);
    if (refined) return this.ofField(refined, state);
    if (check.is === 'stored') return this.stored(state, check, place === subject.own);
    // A list that is put between two texts becomes text itself.
    if (check.mayBeList && state & Bit.Built) return state & ~Bit.Unvetted;
    const shared = (left: number): number => this.checked(left, check);
    const after = this.policy.check?.(state, check, shared) ?? shared(state);
    return isAlive(after) ? after : 0;
  }

  /** Whether the database compares exactly, and who has filled the column, is not known. */
  private stored(state: number, { isId, via }: Check & { is: 'stored' }, isOwn: boolean): number {
    const { kind } = this.policy;
    // An object in place of a text is an operator, which finds rows too.
    const counts = NAMES_THINGS.test(kind) || (isId && kind !== 'nosql' && kind !== 'key');
    return counts && isOwn && via.length === 0 ? state & ~Bit.Unvetted : state;
  }

  private checked(state: number, check: Check): number {
    const { via } = check;
    if (check.is === 'vetted')
      return !check.kinds || covers(check.kinds, this.policy.kind) ? state & ~Bit.Unvetted : state;
    if (check.is === 'safe' || check.is === 'equal' || check.is === 'listed') {
      const applies = check.is !== 'safe' || !check.kinds || covers(check.kinds, this.policy.kind);
      if (!applies || via.some((step) => step !== 'decode')) return state;
      const table = check.is === 'listed' ? check.container : undefined;
      return table === undefined ? 0 : this.keys.left(table, state);
    }
    if (!via.every((step) => KEEPS_TEXT.has(step))) return state;
    if (state & Bit.Decoded && !via.includes('decode') && check.is !== 'matched') return state;
    switch (check.is) {
      case 'without':
        return close(this.policy, state, (vector) =>
          vector.samples.every((at) => at.includes(check.text)),
        );
      case 'unprefixed':
        return close(this.policy, state, ({ samples }) =>
          samples.every((at) => at.startsWith(check.text)),
        );
      case 'different':
        // A loop over the characters or the segments of a text.
        return close(this.policy, state, ({ needs }) => needs.length === 1 && needs === check.text);
      case 'unmatched':
        return close(this.policy, state, ({ samples }) => {
          const results = this.r.patterns.replace(samples, check.pattern, MARK);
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
    const alphabet = this.r.patterns.alphabet(pattern);
    if (!alphabet || (state & Bit.Decoded && alphabet.test('%'))) return state;
    return close(this.policy, state, ({ needs }) => [...needs].some((at) => !alphabet.test(at)));
  }

  /** Runs a `replace` on each vector's samples, to see which attacks survive it. */
  private replaced(site: number, replacement: Replacement | undefined, state: number): number {
    state = this.policy.replaced?.(state, replacement) ?? state;
    if (!replacement || state & Bit.Decoded) return state;
    const { pattern, text = '_' } = replacement;
    // The sender's own backslash then escapes the one that is added.
    const isUndone =
      BY_BACKSLASH.test(this.policy.kind) && text.startsWith('\\') && !meetsBackslash(this.r, site);
    return close(this.policy, state, ({ samples, live, needs }) => {
      const escaped = isUndone ? samples.map((sample) => sample.replace(needs, '\\$&')) : [];
      const results = this.r.patterns.replace([...samples, ...escaped], pattern, text);
      return results?.every((result) => !live.test(result)) ?? false;
    });
  }
}
