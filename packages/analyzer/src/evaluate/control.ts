import { Branch, NONE, Op } from '@bug-hunter/code-index/internal';
import { Reach, type Frame } from './frame.js';
import type { Machine } from './machine.js';
import { truthOf } from './operators.js';
import { presumed } from './settings.js';
import { step } from './steps.js';
import { NEVER, markOf } from './values.js';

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
      else if (frame.loops.length > 0) frame.set(node, undefined);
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
  if (opening === NONE) return void frame.loops.push({ opening: node, turn: 0, count: undefined });
  const loop = frame.loops.at(-1);
  const goesOn = guards.some((guard) => frame.reachUnder(guard) > Reach.Dead);
  if (!loop || !goesOn || ++loop.turn >= (loop.count ?? 0)) return void frame.loops.pop();
  const start = m.r.bodies.position(loop.opening);
  m.spend((frame.at - start) >> 4);
  frame.at = start;
}
