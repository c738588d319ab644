import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import { groupBy } from '@bug-hunter/contracts/internal';
import { Words } from '../map/access/words.js';
import type { Entrance, Stage } from '../resolve/entrances.js';
import type { Resolution } from '../resolve/resolution.js';
import type { Right } from './ledger.js';
import { Names, isIdentifier } from './names.js';
import { runAsFramework } from './parameters.js';
import { CALLER, originsOf, type Origins, type Term } from './terms.js';
import { lasting } from './typed/context.js';
import { Steps, type Walk } from './walk.js';

export type Asked = Omit<Right, 'bit'>;

/** What one function of a middleware has done for a request. */
interface Run {
  asked: readonly Asked[];
  mayRefuse: boolean;
  /** It checks and loads no record by an input, and so does the same for every route. */
  isPlain: boolean;
  /** What it has put in the request's context, by key. */
  left: readonly (readonly [string, Term])[];
}

/** What a chain asks of a caller. */
export interface Demands {
  /** One for each stage that asks for a right, by the name that the route gives it. */
  rights: Asked[];
  /** The rights that those read in their own code. */
  read: Asked[];
  /** The names of the stages that may turn a caller away. */
  gates: string[];
}

/** The constants in an argument such as `['admin', Role.OWNER]`. */
function wordsAt(r: Resolution, node: number): string[] {
  const { program, constants } = r;
  if (program.op(node) === Op.Array) return program.operands(node).flatMap((at) => wordsAt(r, at));
  const isConstant = [node, program.operand(node, 0)].some((at) => /^[A-Z]/.test(program.text(at)));
  return [constants.text(node) ?? (isConstant ? program.text(node) : '')].filter(Boolean);
}

/** Runs the middleware, guards and decorators before a handler. */
export class Stages {
  /** By function and method. */
  private readonly plainRuns: Map<string, Run> = new Map();
  /** The names of those that the map has seen to refuse a member. */
  private readonly decided: ReadonlySet<string>;
  /** The names of those that most routes have. */
  private readonly common: ReadonlySet<string>;
  private readonly placeholders: ReadonlySet<string>;

  constructor(private readonly r: Resolution) {
    const { all } = r.entrances;
    const deciding = ({ access, chain, check }: Entrance): Stage[] =>
      chain.filter(
        ({ functions }) =>
          access === 'role' && functions.some((fn) => r.program.isInside(check?.node ?? NONE, fn)),
      );
    this.decided = new Set(all.flatMap(deciding).map(({ name }) => name));
    const names = all.flatMap(({ chain }) => [...new Set(chain.map(({ name }) => name))]);
    const counted = [...groupBy(names, (name) => name)];
    this.common = new Set(
      counted.flatMap(([name, { length }]) => (2 * length > all.length ? name : [])),
    );
    this.placeholders = new Set(
      all.flatMap(({ path }) => path.placeholders.map(({ name }) => name)),
    );
  }

  run(walk: Walk): Demands {
    const { entrance } = walk;
    const demands: Demands = { rights: [], read: [], gates: [] };
    for (const stage of entrance.chain) {
      const runs = stage.functions.map((fn) => this.recall(walk, fn));
      const read = runs.flatMap(({ asked }) => asked);
      const right = this.rightOf(stage, entrance, read.length > 0);
      demands.read.push(...read);
      if (right) demands.rights.push(right);
      if (runs.some(({ mayRefuse }) => mayRefuse) || isNamedAsGate(stage, entrance))
        demands.gates.push(stage.name);
    }
    return demands;
  }

  private rightOf(stage: Stage, { access }: Entrance, readsRight: boolean): Asked | undefined {
    const { program } = this.r;
    if (access === 'public') return undefined;
    const isDecorator =
      program.op(stage.made) === Op.Call && (program.flag(stage.made) & Flag.Decorates) !== 0;
    const made = isDecorator ? program.operand(stage.made, 0) : stage.made;
    const name = (isDecorator && program.spelling(made)) || stage.name;
    const words = program.isCall(made)
      ? program.arguments(made).flatMap((at) => wordsAt(this.r, at))
      : [];
    const isNamedSo = Words.privilege.test(name);
    const namesNone = words.length === 0 && (!isNamedSo || this.common.has(stage.name));
    // The map has let a member pass. That counts where it has seen this stage refuse one elsewhere.
    const isPassed = access !== 'role' && (this.decided.has(stage.name) || namesNone);
    const isHigh = words.some((word) => Words.highRight.test(word));
    if (!isHigh && (isPassed || !(readsRight || isNamedSo))) return undefined;
    return {
      name: [name, ...words].join(' '),
      node: made === NONE ? stage.site : made,
      isNamed: true,
    };
  }

  private recall(walk: Walk, fn: number): Run {
    const key = `${fn} ${walk.entrance.method}`;
    const run = this.plainRuns.get(key) ?? this.runFunction(walk, fn);
    if (!run.isPlain) return run;
    this.plainRuns.set(key, run);
    for (const [name, value] of run.left) walk.exchange.fields?.set(name, value);
    return run;
  }

  private runFunction(walk: Walk, fn: number): Run {
    const { ledger, exchange, lapses, refusals } = walk;
    const left = (): Origins =>
      [...(exchange.fields?.values() ?? [])].reduce((sum, one) => sum | originsOf(one), 0n);
    const before = {
      rights: ledger.rights.length,
      meetings: ledger.meetings.length,
      lapses: lapses.all.length,
      left: left(),
    };
    const { isTyped, returnsErrors } = this.r.language;
    const held = new Map(exchange.fields);
    walk.allow(returnsErrors ? Steps.StageWithErrors : Steps.Stage);
    // A guard may answer by what it returns.
    const { all } = runAsFramework(walk, fn);
    ledger.tested |= all;
    const asked = ledger.rights
      .slice(before.rights)
      .filter(({ bit }) => (bit & (ledger.demanded | all)) !== 0n);
    const used = ledger.meetings
      .slice(before.meetings)
      .filter(({ bit }) => (bit & (ledger.tested | ledger.filtered)) !== 0n)
      .reduce((sum, { inputs }) => sum | inputs, left() & ~before.left);
    const picks = ledger
      .fieldsIn(used)
      .some(({ name }) => name === '' || isIdentifier(name) || this.placeholders.has(name));
    return {
      asked,
      mayRefuse: walk.refusals > refusals || (all & CALLER) !== 0n || asked.length > 0,
      isPlain: !picks && lapses.all.length === before.lapses,
      left: [...((isTyped && exchange.fields) || [])]
        .filter(([name, value]) => held.get(name) !== value)
        .map(([name, value]) => [name, lasting(value)]),
    };
  }
}

function isNamedAsGate(
  { name, functions, site, made }: Stage,
  { access, check }: Entrance,
): boolean {
  // A library's check that the models know does what they say, and no more.
  const isKnown =
    functions.length === 0 && access === 'user' && [site, made].includes(check?.node ?? NaN);
  return (
    !isKnown &&
    ((functions.length === 0 && Words.mayGuard.test(name)) || Names.ofAccess.test(name)) &&
    !Words.noGuard.test(name)
  );
}
