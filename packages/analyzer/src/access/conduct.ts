import { Flag, NONE } from '@bug-hunter/code-index/internal';
import { Words } from '../map/access/words.js';
import { wordsOf } from '../program/words.js';
import type { Entrance } from '../resolve/entrances.js';
import type { Code } from './code.js';
import type { Lapse } from './lapses.js';
import { isSecret } from './names.js';
import { runAsFramework } from './parameters.js';
import type { Asked, Stages } from './stages.js';
import { originsOf } from './terms.js';
import { touchesOf, type Touch } from './touches.js';
import { runView } from './views.js';
import { Steps, Walk } from './walk.js';

/** What one entry point does to stores, and what it checks on the way. */
export interface Conduct {
  entrance: Entrance;
  touches: readonly Touch[];
  /** What it is there for: its first write, or else the first read that it shows. */
  main: Touch | undefined;
  rights: readonly Asked[];
  /** The words of the fields that its checks read off the caller as rights. */
  rightFields: ReadonlySet<string>;
  lapses: readonly Lapse[];
  /** The inputs that are surely tied to the caller, each with its check. */
  tied: readonly { name: string; node: number }[];
  /** The names of its middleware that may turn a caller away. */
  gates: readonly string[];
  /** Some branch after its chain rests on a right of the caller's. */
  heedsRights: boolean;
  /** A branch of its handler rests on who calls. */
  testsCaller: boolean;
  /** It takes a token or a password. */
  takesSecret: boolean;
  /** Its handler's steps ran out. */
  isCut: boolean;
}

/** Follows one request through an entry point. */
export function conductOf(code: Code, stages: Stages, entrance: Entrance): Conduct {
  const { program } = code.r;
  const { handler, helpers, method, path } = entrance;
  const walk = new Walk(code, entrance);
  const { ledger } = walk;
  const chain = stages.run(walk);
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

  const touches = touchesOf(walk, ledger.uses.slice(before.uses));
  const meant = touches.filter(({ isMeant }) => isMeant);
  const write = method === 'GET' ? undefined : meant.find(({ changes }) => changes);
  const rights = ledger.rights.slice(before.rights);
  const demanded = rights.filter(({ bit }) => (bit & ledger.demanded) !== 0n);
  const { at } = ledger.ties(true);
  const isInHandler = (node: number): boolean =>
    [handler, ...helpers].some((fn) => program.isInside(node, fn));
  return {
    entrance,
    touches,
    main: write ?? meant.find(({ isShown, changes }) => isShown && !changes),
    rights: [...new Map([...chain.rights, ...demanded].map((one) => [one.name, one])).values()],
    rightFields: new Set(
      [...chain.read, ...demanded].flatMap(({ name }) =>
        Words.privilege.test(name) ? wordsOf(name) : [],
      ),
    ),
    lapses: walk.lapses.all,
    tied: ledger.fields
      .filter(({ bit }) => at.has(bit))
      .map(({ bit, name }) => ({ name, node: at.get(bit) ?? NONE })),
    gates: chain.gates,
    heedsRights: rights.some(({ bit }) => (bit & ledger.tested) !== 0n),
    testsCaller:
      walk.refusals > before.refusals ||
      [...walk.ofCaller].slice(before.branches).some(isInHandler),
    takesSecret: [...ledger.fields, ...path.placeholders].some(({ name }) => isSecret(name)),
    isCut: walk.isSpent,
  };
}

/** Whether it only reads, by its method or else by what it is seen to do. */
export function onlyReads({ entrance: { method, kind, path }, main }: Conduct): boolean {
  if (method !== undefined && method !== 'ALL') return method === 'GET' || method === 'HEAD';
  if (main) return !main.changes;
  return kind === 'http' || /^Query\.|\.(?:get|list|find)\w*$|s$/.test(path.text);
}

/** Whether a route has a gate that these do not, which may be its own way to make their check. */
export function hasOwnGate({ gates }: Conduct, others: readonly { conduct: Conduct }[]): boolean {
  return gates.some((name) => others.every(({ conduct }) => !conduct.gates.includes(name)));
}

/** Whether both tie an input to the caller by the same code. */
export function sharesTie(one: Conduct, other: Conduct): boolean {
  return one.tied.some(({ node }) => other.tied.some((tie) => tie.node === node));
}
