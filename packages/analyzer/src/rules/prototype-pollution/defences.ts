import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../../resolve/resolution.js';
import type { Descent } from './descents.js';
import type { KeyVector } from './keys.js';

/** The texts that a function and its helpers compare with or list. */
function mentions(
  r: Resolution,
  fn: number,
  depth: number,
  found: Set<string>,
  seen: Set<number>,
): void {
  const { program, constants, heap } = r;
  if (seen.has(fn)) return;
  seen.add(fn);
  for (const node of r.bodies.within(fn)) {
    const op = program.op(node);
    if (op === Op.String || op === Op.Regex) found.add(program.text(node));
    if (op === Op.Call && program.spelling(node) === 'create') {
      if (constants.text(program.argument(node, 0)) === 'null') found.add('Object.create(null)');
    }
    if ((op !== Op.Read && op !== Op.Member) || program.name(node) === NONE) continue;
    const definition = constants.definition(node);
    if (program.isInside(definition, fn)) continue;
    found.add(constants.regex(definition)?.source ?? constants.text(definition) ?? '');
    if (program.op(definition) !== Op.Object)
      for (const member of constants.members(definition)) found.add(member);
    const helpers = depth > 0 ? heap.functionsAt(node) : [];
    if (helpers.length <= 2)
      for (const helper of helpers) mentions(r, helper, depth - 1, found, seen);
  }
}

/** The named function around a node: a callback belongs to the function that it is written in. */
function unitOf({ program }: Resolution, node: number): number {
  let fn = program.owner(node);
  while (program.text(fn) === '' && !program.isAtTop(fn)) fn = program.owner(fn);
  return fn;
}

/** Whether the object is asked if the key is its own, which `__proto__` never is. */
function testsOwnKey(r: Resolution, read: number): boolean {
  const { program, places } = r;
  const [object, key] = program.operands(read).map((node) => places.of(node));
  for (const node of r.bodies.within(program.owner(read))) {
    if (program.op(node) !== Op.Call) continue;
    const callee = program.operand(node, 0);
    if (!/own|^hop$|^has$/i.test(program.text(callee) + program.text(program.origin(callee))))
      continue;
    const given = program.operands(node, 1).map((at) => (at === NONE ? NONE : places.of(at)));
    if (object !== undefined && key !== undefined && given.includes(object) && given.includes(key))
      return true;
  }
  return false;
}

function textsNear(r: Resolution, store: number, read: number): Set<string> {
  const found = new Set<string>();
  const seen = new Set<number>();
  for (const node of [read, store]) mentions(r, unitOf(r, node), 2, found, seen);
  return found;
}

/** Whether a descent stays among own fields, or in objects that have no prototype. */
export function isConfined(r: Resolution, store: number, { read }: Descent): boolean {
  return testsOwnKey(r, read) || textsNear(r, store, read).has('Object.create(null)');
}

/**
 * The first way of attack that the code near a descent and its write leaves open. Keys are filtered in
 * too many ways to follow each, so naming a dangerous key at all counts as stopping it.
 */
export function openVector(
  r: Resolution,
  store: number,
  { read, isRecursive }: Descent,
): KeyVector | undefined {
  if (testsOwnKey(r, read)) return undefined;
  const found = textsNear(r, store, read);
  const texts = [...found];
  if (found.has('Object.create(null)')) return undefined;
  if (!texts.some((text) => text.includes('__proto__') || text === '__')) return 'proto';
  const stopsConstructor = texts.some((text) =>
    /^(constructor|prototype)$|constructor\b.*\||\|.*(constructor|prototype)/.test(text),
  );
  // `constructor` is a function, and a merge that looks only for objects does not enter it.
  const entersFunctions =
    !isRecursive ||
    (found.has('function') &&
      !texts.some((text) => text.startsWith('[object O')) &&
      acceptsFunctions(r, read));
  return stopsConstructor || !entersFunctions ? undefined : 'constructor';
}

/** Whether a predicate that the read value is given to also accepts functions. */
function acceptsFunctions(r: Resolution, read: number): boolean {
  const { program, places, calls } = r;
  for (const node of r.bodies.within(program.owner(read))) {
    const tested =
      program.op(node) === Op.Call && program.arity(node) === 3 ? program.argument(node, 0) : NONE;
    if (tested === NONE || places.of(tested) !== places.of(read)) continue;
    const found = new Set<string>();
    for (const { fn } of calls.targets.get(node)) mentions(r, fn, 1, found, new Set());
    if (found.has('function')) return true;
  }
  return false;
}
