import { Flag, NONE } from '@bug-hunter/code-index/internal';
import { Words } from '../map/access/words.js';
import type { Entrance, Stage } from '../resolve/entrances.js';
import type { Code } from './code.js';
import type { Lapse } from './lapses.js';
import { isSecret } from './names.js';
import { runAsFramework } from './parameters.js';
import { CALLER, originsOf } from './terms.js';
import { touchesOf, type Touch } from './touches.js';
import { runView } from './views.js';
import { Walk } from './walk.js';

/** A right that a route asks for. */
export interface Asked {
  name: string;
  node: number;
}

/** What one entry point does to stores, and what it checks on the way. */
export interface Conduct {
  entrance: Entrance;
  touches: readonly Touch[];
  rights: readonly Asked[];
  lapses: readonly Lapse[];
  /** The inputs that are surely tied to the caller, each with its check. */
  tied: readonly { name: string; node: number }[];
  /** Its handler looks at who calls. */
  readsCaller: boolean;
  /** It takes a token or a password. */
  takesSecret: boolean;
  /** All of it was followed. */
  isWhole: boolean;
}

/** Follows a request through each entry point. */
export class Conducts {
  /** The rights of each middleware that reads no input, and so does the same for every route. */
  private readonly plain: Map<number, readonly Asked[]> = new Map();

  constructor(private readonly code: Code) {}

  of(entrance: Entrance): Conduct {
    const { program } = this.code.r;
    const { handler, chain } = entrance;
    const walk = new Walk(this.code, entrance);
    const { ledger } = walk;
    const ofChain = chain.flatMap((stage) => this.runStage(walk, stage));
    const before = { uses: ledger.uses.length, rights: ledger.rights.length };
    if (handler !== NONE && (program.flag(handler) & Flag.Constructor) === 0)
      ledger.shown |= originsOf(runAsFramework(walk, handler));
    runView(walk);
    const ties = { sure: ledger.ties(true), any: ledger.ties(false) };
    const touches = touchesOf(walk, ledger.uses.slice(before.uses), ties);
    const own = ledger.rights.slice(before.rights).filter(({ bit }) => (bit & ledger.demanded) !== 0n);
    return {
      entrance,
      touches,
      rights: [...new Map([...ofChain, ...own].map(({ name, node }) => [name, { name, node }])).values()],
      lapses: walk.lapses.all,
      tied: ledger.fields.flatMap(({ bit, name }) => {
        const node = ties.sure.at.get(bit);
        return node === undefined ? [] : { name, node };
      }),
      readsCaller: (ledger.tested & CALLER) !== 0n || touches.some(({ isOwn }) => isOwn),
      takesSecret: ledger.fields.some(({ name }) => isSecret(name)) || entrance.path.placeholders.some(({ name }) => isSecret(name)),
      isWhole: !walk.isSpent && handler !== NONE,
    };
  }

  /** Gives the right that it asks for, which goes by the name that the route gives it. */
  private runStage(walk: Walk, { name, site, made, functions }: Stage): Asked[] {
    const { program, constants } = this.code.r;
    const asked = functions.flatMap((fn) => this.plain.get(fn) ?? this.run(walk, fn));
    const words = program.isCall(made)
      ? program.arguments(made).flatMap((at) => constants.members(at).concat(constants.text(at) ?? program.text(at)))
      : [];
    const isRight = asked.length > 0 || (functions.length === 0 && Words.privilege.test(name));
    return isRight ? [{ name: [name, ...words].filter(Boolean).join(' '), node: made === NONE ? site : made }] : [];
  }

  private run(walk: Walk, fn: number): readonly Asked[] {
    const { ledger } = walk;
    const before = { rights: ledger.rights.length, meetings: ledger.meetings.length, reads: ledger.reads, lapses: walk.lapses.all.length };
    // A guard may answer by what it returns.
    const { all } = runAsFramework(walk, fn);
    ledger.tested |= all;
    const asked = ledger.rights.slice(before.rights).filter(({ bit }) => (bit & (ledger.demanded | all)) !== 0n);
    if (ledger.reads === before.reads && walk.lapses.all.length === before.lapses) this.plain.set(fn, asked);
    return asked;
  }
}
