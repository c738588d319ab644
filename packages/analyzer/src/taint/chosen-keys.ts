import { NONE, Op } from '@bug-hunter/code-index/internal';
import { Step } from '../program/steps.js';
import type { Resolution } from '../resolve/resolution.js';
import { Rank, rankOf } from './channels.js';
import type { Fact } from './facts.js';
import type { Filters } from './filters.js';
import { Path } from './paths.js';
import { covers } from '../models/schema.js';
import { Bit, isAlive } from './bits.js';
import { without, type CompiledPolicy } from './compile.js';
import { sourceAt } from './sources.js';

const MAX_STEPS = 100;

/** A value that is found among the keys of a table is as harmless as what is put there. */
export class ChosenKeys {
  private readonly known: Map<string, number> = new Map();
  private readonly empty: Path = Path.empty();

  constructor(
    private readonly r: Resolution,
    private readonly filters: Filters,
    private readonly policy: CompiledPolicy,
  ) {}

  /** What is left of `state` for a key of the table: nothing, unless a request plainly adds its own. */
  left(table: number, state: number): number {
    const id = `${this.r.constants.definition(table)} ${state}`;
    const known = this.known.get(id);
    if (known !== undefined) return known;
    this.known.set(id, 0);
    const facts = this.keysOf(table).map((node): Fact => ({ node, path: this.empty, state }));
    let vectors = 0;
    for (const [at, fact] of facts.entries()) {
      if (at === MAX_STEPS) break;
      const { node, path } = fact;
      const left = this.filters.guarded(node, path, fact.state);
      if (node === NONE || !isAlive(left) || !(left & Bit.Unvetted)) continue;
      const origin = sourceAt(this.r, fact);
      if (!origin || rankOf(origin) !== Rank.Remote) {
        facts.push(...this.earlier({ node, path, state: left }));
        continue;
      }
      const { cleans, removes } = origin.row;
      const sent = covers(cleans, this.policy.kind) ? without(this.policy, left, removes) : left;
      vectors |= this.filters.ofField(origin.known, sent) & Bit.Vectors;
    }
    const left = state & (vectors | ~Bit.Vectors);
    this.known.set(id, left);
    return left;
  }

  private keysOf(table: number): number[] {
    const { program, edges, pointsTo } = this.r;
    const tokens = pointsTo.isSaturated(table) ? [] : pointsTo.tokens(table);
    const keys = [edges.atPlace(table), ...tokens.map((token) => edges.onToken(token))].flatMap(
      (writes) => [
        ...(writes?.named(Step.Key) ?? []).map(({ from }) => from),
        ...(writes?.named(Step.Element) ?? [])
          .filter(({ site }) => /^set(?:default)?$/.test(program.spelling(site)))
          .map(({ site }) => program.argument(site, 0)),
      ],
    );
    return [...new Set(keys)];
  }

  /** The steps back that need no summary. */
  private earlier({ node, path, state }: Fact): Fact[] {
    const { program, edges, calls } = this.r;
    const same = (at: number): Fact => ({ node: at, path, state });
    switch (program.op(node)) {
      case Op.Member:
        return [{ node: program.operand(node, 0), path: path.prepend(program.name(node)), state }];
      case Op.Parameter:
        return calls.callers
          .get(program.owner(node))
          .filter(({ kind }) => kind === 'direct')
          .map(({ site }) => same(calls.argumentFor(site, node)));
      case Op.Call:
        return (calls.targets.has(node) ? [] : edges.into.get(node))
          .filter(({ toSteps }) => toSteps.length === 0)
          .map((edge) => ({
            node: edge.from,
            path: path.prependAll(edge.fromSteps),
            state: this.filters.through(edge, state),
          }));
      default:
        return (program.choices(node) ?? []).map(same);
    }
  }
}
