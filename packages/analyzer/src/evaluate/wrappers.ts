import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Machine } from './machine.js';
import { NULL, isThing, layersOf, stringOf, type Call, type Thing, type Value } from './values.js';

/** The names that wrappers give the function which they wrap. */
const WRAPPED = /handle|controller|^(?:f|fn|func|cb)$|view|action|middleware/i;
const MAX_BODY = 400;

function isCode(value: Value | undefined): value is Thing {
  return (
    isThing(value) &&
    (value.wraps !== undefined ||
      value.isHandler ||
      (value.is === 'function' && !value.fields?.has('prototype')))
  );
}

/** Whether the value is a function that takes one thing and gives a function, as middleware does. */
export function makesHandler({ program, r }: Machine, value: Value): boolean {
  if (value.is !== 'function' || program.arguments(value.node).length !== 1) return false;
  const isHandler = (result: number): boolean =>
    [result, program.argument(program.origin(result), 0)].some(
      (at) => r.heap.functionsAt(at).length > 0,
    );
  return program.returns(value.node).some(isHandler);
}

/** Puts a function inside the wrappers that are around another, unless it is there. */
export function putInside(outer: Thing, inner: Thing): void {
  const layers = layersOf(outer);
  const last = layers.at(-1);
  if (last && !layers.includes(inner) && !layersOf(inner).includes(last)) last.wraps = inner;
}

/** A function that a call has made from another is taken to wrap it. */
export function noteWrapper(m: Machine, call: Call, result: Value): void {
  const { program, r } = m;
  const { callee, self } = call;
  // A function may have methods, and a list of middleware is given beside the handler that it is for.
  const values = r.language.isTyped
    ? [
        ...call.values.map((one) => (makesHandler(m, one) ? NULL : one)),
        ...(self?.is === 'function' ? [self] : []),
      ]
    : call.values;
  if (!isThing(result) || result === callee || (!result.scope && !result.library)) return;
  const isOwn = result.library?.call === call;
  // The wrapper may have been wrapped itself before it was returned.
  const own = result.wraps ? layersOf(result).at(-1) : result;
  const maker = own?.scope?.fn ?? NONE;
  const isMade = isOwn || (own === result ? program.owner(maker) !== NONE : maker === callee.node);
  if (!isMade || values.includes(result)) return;
  result.madeAt = call.site;
  if (result.is === 'function' && callee.label !== '') result.label = callee.label;
  const named = callee.library
    ? undefined
    : values.find(
        (value, at) =>
          isCode(value) && WRAPPED.test(program.text(program.argument(callee.node, at))),
      );
  const inner =
    named ??
    values.findLast(isCode) ??
    values.map((value) => (isThing(value) ? value.fields?.get('handler') : undefined)).find(isCode);
  if (isThing(inner)) putInside(result, inner);
}

/** What a closure reads from the function or the turn of a loop that it was made in. */
function captured(m: Machine, closure: Thing, node: number): Value | undefined {
  const { program } = m;
  const at = program.origin(node);
  const op = program.op(at);
  if (program.owner(at) !== closure.node) return m.identities.find(at, closure.scope);
  const base =
    op === Op.Member || op === Op.Index ? captured(m, closure, program.operand(at, 0)) : undefined;
  const name =
    op === Op.Member
      ? program.text(at)
      : base && stringOf(captured(m, closure, program.operand(at, 1)));
  return base?.is === 'object' && name !== undefined ? m.member(base, name) : undefined;
}

/** `(req, res) => row.handler(req, res)` wraps the handler of that row. */
export function noteClosure(m: Machine, value: Value): void {
  const { program } = m;
  const closure = isThing(value) ? layersOf(value).at(-1) : undefined;
  const nodes = closure?.scope && m.r.bodies.of(closure.node);
  if (!closure || !nodes || nodes.length > MAX_BODY) return;
  for (const site of nodes.toReversed()) {
    const callee = program.op(site) === Op.Call ? program.operand(site, 0) : NONE;
    const origin = program.origin(callee);
    // It differs between the routes that one piece of code adds.
    const start =
      program.op(origin) === Op.Member ? program.origin(program.operand(origin, 0)) : origin;
    const isGiven = program.op(start) === Op.Parameter || program.op(start) === Op.Index;
    const differs =
      program.op(origin) === Op.Index || (isGiven && WRAPPED.test(program.text(callee)));
    const inner = differs ? captured(m, closure, callee) : undefined;
    if (isCode(inner)) return putInside(closure, inner);
  }
}
