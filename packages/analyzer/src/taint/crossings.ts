import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import type { Effect } from '../models/schema.js';
import type { Program } from '../program/program.js';
import { Step, isDigit, namesField } from '../program/steps.js';
import type { Edge } from '../resolve/edges.js';
import type { Resolution } from '../resolve/resolution.js';
import { isBinding, keptByStruct, tagsRunOn } from '../validation/bound-structs.js';
import type { Fact } from './facts.js';
import type { Filters } from './filters.js';
import { copiedByPairs, mayName, writtenKey } from './keys.js';
import type { Lists } from './lists.js';
import type { CompiledPolicy } from './compile.js';

/** The effects whose result is plain text, which has no fields. */
const GIVES_TEXT: ReadonlySet<string> = new Set<Effect>([
  'url-part',
  'parse-url',
  'base-url',
  'join',
  'append',
  'as-host',
  'after-host',
  'format',
  'fill',
  'route',
  'tag',
  'quote',
  'replace',
  'replace-all',
  'json',
  'normalize',
  'join-path',
  'resolve-path',
  'append-path',
]);

/** The effects that rest on a template or a route, which is not read. */
const IN_DOUBT: ReadonlySet<string> = new Set<Effect>(['maybe', 'route']);

const APPENDS = /^(?:push|append|extend)$/;

/** Whether a write puts a value in the place of another, and not only into its fields. */
export function replacesWhole(program: Program, { site, flow, toSteps }: Edge): boolean {
  if (toSteps.length > 0) return false;
  return flow
    ? flow.mode !== 'copy'
    : program.op(site) === Op.Copy && program.flag(site) === Flag.Whole;
}

/** Steps back over one write, or one flow through a library's call. */
export class Crossings {
  constructor(
    private readonly r: Resolution,
    private readonly filters: Filters,
    private readonly policy: CompiledPolicy,
    private readonly lists: Lists,
  ) {}

  /** The fact at the start of an edge, if the edge fills the part that `fact` is about. */
  across(edge: Edge, { node, path, state }: Fact): Fact | undefined {
    if (edge.byName && this.r.isOutranked(edge.site)) return undefined;
    const isCopy = edge.toSteps.length === 0 && (edge.flow?.mode ?? 'copy') === 'copy';
    const isOfFields = isCopy && !replacesWhole(this.r.program, edge);
    const rest = isOfFields && path.length === 0 ? undefined : path.after(edge.toSteps);
    const isDerived = edge.flow?.mode === 'derived';
    if (!rest || (isDerived && (rest.head === Step.Result || rest.head === Step.First)))
      return undefined;
    if (edge.toSteps.includes(Step.Content) && !path.isOfFile) return undefined;
    if (rest.isOfFile && edge.fromSteps.includes(Step.Deep)) return undefined;
    // What is done to a file's name does nothing to its contents.
    if (isDerived && rest.isOfFile && !edge.fromSteps.includes(Step.Content)) {
      // A piece of a name, such as its folder, leads to other files.
      if (edge.flow?.effect === 'part' || edge.flow?.effect === 'decode') return undefined;
      const named = rest.none.prependAll([...edge.fromSteps, Step.Content]);
      return { node: edge.from, path: named, state, move: 'library', site: edge.site };
    }
    if (path.head >= 0 && !mayName(this.r, writtenKey(this.r, edge), path.head)) return undefined;
    if (this.isAppendedLater(edge, path.head)) return undefined;
    // `a[key] = b[key]` gives `a` that key, and not the others of `b`.
    if (path.head === Step.Key && isCopy && !edge.flow && writtenKey(this.r, edge) !== NONE)
      return {
        node: writtenKey(this.r, edge),
        path: path.tail,
        state,
        move: 'store',
        site: edge.site,
      };
    const copied = path.head >= 0 ? copiedByPairs(this.r, edge) : NONE;
    if (copied !== NONE) {
      const left = this.filters.guarded(edge.from, rest, state);
      return { node: copied, path, state: left, move: 'store', site: edge.site };
    }
    if (
      rest.length === 0 &&
      isDerived &&
      this.policy.takesOnlyText?.(state) &&
      this.lists.isList(edge.site)
    )
      return undefined;
    // A list is sliced by its elements, which keep their text.
    if (isDerived && this.r.program.spelling(edge.site) === 'slice' && this.lists.isList(edge.from))
      return undefined;
    if (namesField(this.r.program, rest.head) && GIVES_TEXT.has(edge.flow?.effect ?? ''))
      return undefined;
    // The fields of a parsed URL have flows of their own.
    if (edge.flow?.effect === 'whole-url' && !rest.isWhole) return undefined;
    if (this.r.language.isTyped && isBinding(edge)) {
      const keys = tagsRunOn(this.r, edge.site, node);
      state = this.filters.ofField(keptByStruct(this.r, node, path.steps(), keys), state);
    }
    if (this.hasOtherHost(edge)) return undefined;
    const isInDoubt = IN_DOUBT.has(edge.flow?.effect ?? '');
    return {
      doubt: isInDoubt ? { reason: 'unknown-call', site: edge.site } : undefined,
      node: edge.from,
      path: (isDerived ? rest.none : rest).prependAll(edge.fromSteps),
      state: this.filters.through(edge, state),
      move: edge.flow ? 'library' : 'store',
      site: edge.site,
    };
  }

  /** Whether the edge writes a parsed `#Url` out again, once the code has given it another host. */
  private hasOtherHost({ site, from, fromSteps }: Edge): boolean {
    const { program, edges } = this.r;
    if (fromSteps.length > 0 || !/^(?:request|redirect)$/.test(this.policy.kind)) return false;
    const isBefore = (write: Edge): boolean =>
      write.site < site && program.isUnder(site, program.guard(write.site));
    const writes = edges.atPlace(from)?.named(program.intern('Host')) ?? [];
    return writes.some(isBefore) && this.r.isA(from, 'Url');
  }

  /** Whether the edge adds to the end of a list that already has the position `step`. */
  private isAppendedLater({ site, to, flow }: Edge, step: number): boolean {
    const { program } = this.r;
    if (!flow || !isDigit(program.string(step)) || !APPENDS.test(program.spelling(site)))
      return false;
    return this.lists.leastLength(to) > Number(program.string(step));
  }
}
