import { Branch, Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import { Reach, type Frame } from './frame.js';
import type { Machine } from './machine.js';
import { truthOf } from './operators.js';
import { presumed } from './settings.js';
import { step } from './steps.js';
import { NEVER, either, markOf } from './values.js';

const MAX_TURNS = 200;

/** Runs the nodes of a frame in order, leaving out those whose guards cannot hold. */
export function runFrame(m: Machine, frame: Frame): void {
  const { program } = m;
  const hasStandIns = m.r.api.ownFiles.size > 0;
  m.spend(frame.nodes.length >> 4);
  for (; frame.at < frame.nodes.length && !frame.hasEnded; frame.at++) {
    const { node } = frame;
    const op = program.op(node);
    if (op === Op.Region) turn(m, frame, node);
    else if (frame.reachOf(node) === Reach.Dead) {
      if (op === Op.Guard || op === Op.Either) frame.decide(node, Reach.Dead);
      else if (frame.loops.length > 0 && !isCarried(m, frame, node)) frame.set(node, undefined);
    } else if (op === Op.Guard) decide(m, frame, node);
    else if (op === Op.Either) merge(m, frame, node);
    else {
      m.spend(1);
      const standIn = hasStandIns ? m.libraries.standIn(node, m.epoch) : undefined;
      const value = standIn ?? step(m, frame, node, op);
      if (value === NEVER) frame.leave();
      else if (value) frame.set(node, value);
    }
  }
}

function merge({ program }: Machine, frame: Frame, guard: number): void {
  let reach: number = Reach.Dead;
  for (let at = 0; at < program.arity(guard); at++)
    reach = Math.max(reach, frame.reachUnder(program.operand(guard, at)));
  // Every way that is still open leads here.
  frame.decide(guard, reach, reach === Reach.Sure);
}

function decide(m: Machine, frame: Frame, guard: number): void {
  const { program } = m;
  const condition = program.operand(guard, 0);
  if (program.flag(guard) === Branch.Completed) {
    if (program.op(condition) !== Op.Unknown) frame.decide(guard, Reach.Sure, true);
    else if (frame.catches(guard)) enterCatch(m, frame, guard, condition + 1);
    else frame.startTry(guard);
    return;
  }
  const test = presumed(m.identities.valueOf(condition, frame));
  const truth = truthOf(m, test);
  const isSetting = markOf(test) === 'setting';
  let reach: number = truth === undefined ? Reach.Maybe : Reach.Sure;
  if (truth === (program.flag(guard) === Branch.False))
    reach = isSetting ? Reach.Unlikely : Reach.Dead;
  m.host.branched?.(guard, test, reach);
  frame.decide(guard, reach, reach === Reach.Sure && !isSetting);
}

/** A `catch` runs only for what was seen to be thrown. */
function enterCatch(m: Machine, frame: Frame, guard: number, attempt: number): void {
  const thrown = frame.thrown?.get(attempt);
  const hasLeft = frame.reachUnder(attempt) === Reach.Dead;
  frame.endTry(attempt);
  // Which of several handlers takes an error is not known.
  const isOnly = m.r.uses.count(attempt - 1) === 2;
  const reach = Math.min(thrown?.reach ?? Reach.Dead, isOnly ? Reach.Sure : Reach.Maybe);
  frame.decide(guard, reach, hasLeft && isOnly);
  if (thrown) m.host.caught?.(guard, thrown.cause);
  else if (hasLeft) frame.leave();
}

/** Opens a loop, or ends one of its turns. */
function turn(m: Machine, frame: Frame, node: number): void {
  const [opening = NONE, ...guards] = m.program.operands(node);
  if (opening === NONE) {
    frame.loops.push({ opening: node, turn: 0, count: undefined });
    for (const head of headsOf(m, node)) frame.set(head, undefined);
    return carry(m, frame, node, (head) => [m.program.operand(head, 0)].filter((at) => at < head));
  }
  const loop = frame.loops.at(-1);
  const goesOn = guards.some((guard) => frame.reachUnder(guard) > Reach.Dead);
  const isCounting = goesOn && isSureTurn(m, frame, opening, guards[0] ?? NONE);
  const count = isCounting ? MAX_TURNS : (loop?.count ?? 0);
  if (goesOn) carry(m, frame, opening, (head) => (isCounting ? m.program.operands(head, 1) : []));
  if (!loop || !goesOn || ++loop.turn >= count) return void frame.loops.pop();
  const start = m.r.bodies.position(loop.opening);
  m.spend((frame.at - start) >> 4);
  frame.at = start;
}

/** Whether the test of a loop that counts is known to have held in this turn. */
function isSureTurn({ program }: Machine, frame: Frame, opening: number, last: number): boolean {
  let test = last;
  while (program.guard(test) > opening) test = program.guard(test);
  return program.flag(opening) === Flag.Counted && test > opening && frame.isCertain(test);
}

/** The values of the variables at the top of a loop that counts. */
function headsOf(m: Machine, opening: number): number[] {
  const { program, r, identities } = m;
  if (program.flag(opening) !== Flag.Counted) return [];
  const [closing = NONE] = r.uses.of(opening);
  const nodes = r.bodies.of(program.owner(opening));
  const inside = [...nodes.subarray(r.bodies.position(opening), r.bodies.position(closing))];
  m.spend(inside.length >> 4);
  return inside.filter(
    (at) => program.start(at) === program.start(opening) && identities.isLoopHead(at),
  );
}

/** Gives each of them its value for the turn that starts. With none, it stands for any turn. */
function carry(m: Machine, frame: Frame, opening: number, from: (head: number) => number[]): void {
  const next = headsOf(m, opening).map((head) => {
    const live = from(head).filter((at) => !frame.owns(at) || frame.reachOf(at) > Reach.Dead);
    const values = live.flatMap((at) => m.identities.find(at, frame) ?? []);
    return [head, values.length > 0 ? either(values) : undefined] as const;
  });
  for (const [head, value] of next) frame.set(head, value);
}

function isCarried({ program, identities }: Machine, { loops }: Frame, node: number): boolean {
  return (
    program.flag(loops.at(-1)?.opening ?? NONE) === Flag.Counted && identities.isLoopHead(node)
  );
}
