import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import { groupBy } from '@bug-hunter/contracts/internal';
import { Words } from '../map/access/words.js';
import { wordsOf } from '../program/words.js';
import type { Entrance, Stage } from '../resolve/entrances.js';
import type { Code } from './code.js';
import type { Lapse } from './lapses.js';
import { Names, isIdentifier, isSecret } from './names.js';
import { runAsFramework } from './parameters.js';
import { CALLER, originsOf, type Origins } from './terms.js';
import { touchesOf, type Touch } from './touches.js';
import { runView } from './views.js';
import { Steps, Walk } from './walk.js';

/** A right that a route asks for. */
export interface Asked {
  name: string;
  node: number;
  /** Every caller needs it. One that is only read off the caller may be what lets others in too. */
  isNamed: boolean;
}

/** What one entry point does to stores, and what it checks on the way. */
export interface Conduct {
  entrance: Entrance;
  touches: readonly Touch[];
  /** What it is there for: its first write, or else the first read that it shows. */
  main: Touch | undefined;
  rights: readonly Asked[];
  /** The words of the rights that its checks read off the caller. */
  reads: ReadonlySet<string>;
  lapses: readonly Lapse[];
  /** The inputs that are surely tied to the caller, each with its check. */
  tied: readonly { name: string; node: number }[];
  /** The names of its middleware that may turn a caller away. */
  gates: readonly string[];
  /** Some branch rests on a right of the caller's. */
  heedsRights: boolean;
  /** A branch of its handler rests on who calls. */
  testsCaller: boolean;
  /** It takes a token or a password. */
  takesSecret: boolean;
  /** All of it was followed. */
  isWhole: boolean;
}

/** Follows a request through each entry point. */
export class Conducts {
  /** The rights of each middleware. */
  private readonly asked: Map<number, readonly Asked[]> = new Map();
  /** Those that check and load no record by an input, and so do the same for every route. */
  private readonly plain: Set<number> = new Set();

  private readonly refusing: Set<number> = new Set();
  /** The names of those that the map has seen to refuse a member. */
  private readonly decided: ReadonlySet<string>;
  /** The names of those that most routes have. */
  private readonly common: ReadonlySet<string>;
  private readonly placeholders: ReadonlySet<string>;

  constructor(private readonly code: Code) {
    const { program, entrances } = code.r;
    const refuses = ({ functions }: Stage, node: number): boolean =>
      functions.some((fn) => program.isInside(node, fn));
    this.decided = new Set(
      entrances.all.flatMap(({ access, chain, check }) =>
        access === 'role' && check
          ? chain.filter((stage) => refuses(stage, check.node)).map(({ name }) => name)
          : [],
      ),
    );
    const names = entrances.all.flatMap(({ chain }) => [...new Set(chain.map(({ name }) => name))]);
    const isCommon = ([, uses]: [string, string[]]): boolean =>
      2 * uses.length > entrances.all.length;
    this.common = new Set(
      [...groupBy(names, (name) => name)].filter(isCommon).map(([name]) => name),
    );
    this.placeholders = new Set(
      code.r.entrances.all.flatMap(({ path }) => path.placeholders.map(({ name }) => name)),
    );
  }

  of(entrance: Entrance): Conduct {
    const { program } = this.code.r;
    const { handler, chain } = entrance;
    const walk = new Walk(this.code, entrance);
    const { ledger } = walk;
    const ofChain = chain.flatMap((stage) => this.runStage(walk, stage));
    const before = {
      uses: ledger.uses.length,
      rights: ledger.rights.length,
      branches: walk.ofCaller.size,
      refusals: walk.refusals,
    };
    walk.allow(Steps.Handler);
    const isFunction = handler !== NONE && (program.flag(handler) & Flag.Constructor) === 0;
    const answer = isFunction ? originsOf(runAsFramework(walk, handler)) : 0n;
    ledger.shown |= answer;
    runView(walk);
    const ties = ledger.ties(true);
    const touches = touchesOf(walk, ledger.uses.slice(before.uses));
    const meant = touches.filter(({ isMeant }) => isMeant);
    const own = ledger.rights
      .slice(before.rights)
      .filter(({ bit }) => (bit & ledger.demanded) !== 0n);
    return {
      entrance,
      touches,
      main:
        (entrance.method === 'GET' ? undefined : meant.find(({ changes }) => changes)) ??
        meant.find(({ isShown, changes }) => isShown && !changes),
      rights: [
        ...new Map(
          [...ofChain, ...own].map(({ name, node, isNamed }) => [name, { name, node, isNamed }]),
        ).values(),
      ],
      reads: new Set(
        [
          ...own,
          ...chain.flatMap(({ functions }) => functions.flatMap((fn) => this.asked.get(fn) ?? [])),
        ].flatMap(({ name }) => (Words.privilege.test(name) ? wordsOf(name) : [])),
      ),
      lapses: walk.lapses.all,
      tied: ledger.fields.flatMap(({ bit, name }) => {
        const node = ties.at.get(bit);
        return node === undefined ? [] : { name, node };
      }),
      gates: chain.filter((stage) => this.isGate(stage)).map(({ name }) => name),
      heedsRights: ledger.rights
        .slice(before.rights)
        .some(({ bit }) => (bit & ledger.tested) !== 0n),
      testsCaller:
        [...walk.ofCaller].slice(before.branches).some((test) => program.isInside(test, handler)) ||
        walk.refusals > before.refusals,
      takesSecret:
        ledger.fields.some(({ name }) => isSecret(name)) ||
        entrance.path.placeholders.some(({ name }) => isSecret(name)),
      isWhole: !walk.isSpent && handler !== NONE,
    };
  }

  private isGate({ name, functions }: Stage): boolean {
    const isNamedSo = Words.mayGuard.test(name) || Names.ofAccess.test(name);
    return (
      functions.some((fn) => this.refusing.has(fn)) || (isNamedSo && !Words.noGuard.test(name))
    );
  }

  /** Gives the right that it asks for, which goes by the name that the route gives it. */
  private runStage(walk: Walk, stage: Stage): Asked[] {
    const { program, constants } = this.code.r;
    const { site, functions } = stage;
    const asked = functions.flatMap(
      (fn) => (this.plain.has(fn) ? this.asked.get(fn) : undefined) ?? this.run(walk, fn),
    );
    const isDecorator =
      program.op(stage.made) === Op.Call && (program.flag(stage.made) & Flag.Decorates) !== 0;
    const made = isDecorator ? program.operand(stage.made, 0) : stage.made;
    const name = (isDecorator && program.spelling(made)) || stage.name;
    const wordsAt = (at: number): string[] => {
      if (program.op(at) === Op.Array) return program.operands(at).flatMap(wordsAt);
      return [
        constants.text(at) ??
          ([at, program.operand(at, 0)].some((one) => /^[A-Z]/.test(program.text(one)))
            ? program.text(at)
            : ''),
      ].filter(Boolean);
    };
    const words = program.isCall(made) ? program.arguments(made).flatMap(wordsAt) : [];
    const isNamedSo = Words.privilege.test(name);
    // The map has let a member pass. That counts where it has seen the same stage refuse one, or nothing names a right.
    const isPassed =
      walk.entrance.access !== 'role' &&
      (this.decided.has(stage.name) ||
        (words.length === 0 && (!isNamedSo || this.common.has(stage.name))));
    const isRight =
      ((!isPassed && (asked.length > 0 || isNamedSo)) ||
        words.some((word) => Words.highRight.test(word))) &&
      walk.entrance.access !== 'public';
    return isRight
      ? [{ name: [name, ...words].join(' '), node: made === NONE ? site : made, isNamed: true }]
      : [];
  }

  private run(walk: Walk, fn: number): readonly Asked[] {
    const { ledger } = walk;
    const before = {
      rights: ledger.rights.length,
      meetings: ledger.meetings.length,
      lapses: walk.lapses.all.length,
    };
    const left = (): Origins =>
      [...(walk.exchange.fields?.values() ?? [])].reduce((sum, one) => sum | originsOf(one), 0n);
    const earlier = left();
    const { refusals } = walk;
    walk.allow(Steps.Stage);
    // A guard may answer by what it returns.
    const { all } = runAsFramework(walk, fn);
    ledger.tested |= all;
    const asked = ledger.rights
      .slice(before.rights)
      .filter(({ bit }) => (bit & (ledger.demanded | all)) !== 0n);
    const met = ledger.meetings
      .slice(before.meetings)
      .filter(({ bit }) => (bit & (ledger.tested | ledger.filtered)) !== 0n);
    const inputs = ledger.fieldsIn(met.reduce((sum, one) => sum | one.inputs, left() & ~earlier));
    const picks = inputs.some(
      ({ name }) => name === '' || isIdentifier(name) || this.placeholders.has(name),
    );
    if (!picks && walk.lapses.all.length === before.lapses && !this.asked.has(fn))
      this.plain.add(fn);
    if (walk.refusals > refusals || (all & CALLER) !== 0n || asked.length > 0)
      this.refusing.add(fn);
    this.asked.set(fn, asked);
    return asked;
  }
}
