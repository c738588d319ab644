import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import type { Frame } from './frame.js';
import type { Machine } from './machine.js';
import { NULL, isThing, optionsOf, scalar, type Thing, type Value } from './values.js';
import { putInside } from './wrappers.js';

/** The calls that decorate a definition, outermost first, and the node that puts it on a class. */
function around({ program, r }: Machine, definition: number): { calls: number[]; define: number } {
  const uses = r.uses.of(definition);
  const calls = uses.filter(
    (at) =>
      program.op(at) === Op.Call &&
      program.flag(at) & Flag.Decorates &&
      program.argument(at, 0) === definition,
  );
  const define = uses.find(
    (at) => program.op(at) === Op.Define && program.operand(at, 1) === definition,
  );
  return { calls, define: define ?? NONE };
}

/** Python's decorators give what the name means from then on. */
function replace(m: Machine, site: number, decorator: Value, inner: Thing): Thing {
  const result = optionsOf(m.apply(decorator, [inner], { site })).find(
    (one) => one !== inner && isThing(one),
  );
  if (!isThing(result) || result === inner) return inner;
  // What a decorator that could not be followed gives says nothing of the function.
  if (inner.fields?.has('prototype') || result.is === 'object') return inner;
  putInside(result, inner);
  result.decorators = inner.decorators;
  return result;
}

/** TypeScript's are given a class, or a method's holder, name and descriptor. */
function describe(
  m: Machine,
  site: number,
  decorator: Value,
  inner: Thing,
  holder: Value | undefined,
  name: string,
): Thing {
  const descriptor = m.make('object').set('value', inner);
  const result = m.apply(decorator, holder ? [holder, scalar(name), descriptor] : [inner], {
    site,
  });
  const outer = m.member(result.is === 'object' ? result : descriptor, 'value');
  if (!isThing(outer) || outer === inner || outer.is !== 'function') return inner;
  const label = isThing(decorator) ? decorator.label : outer.label;
  return Object.assign(outer, { wraps: inner, decorators: inner.decorators, label });
}

/** At the last decorator of a definition, applies them all from the inside out. */
export function decorate(m: Machine, frame: Frame, node: number): Value {
  const { program, identities } = m;
  const definition = program.argument(node, 0);
  const { calls, define } = around(m, definition);
  let value = frame.get(definition);
  if (calls.at(-1) !== node || !isThing(value)) return NULL;
  const holder = define === NONE ? undefined : identities.find(program.operand(define, 0), frame);
  for (const site of calls.reverse()) {
    const decorator = identities.valueOf(program.operand(site, 0), frame);
    if (isThing(decorator) && decorator.library)
      value.decorators = [decorator, ...value.decorators];
    value = m.r.language.hasPythonObjects
      ? replace(m, site, decorator, value)
      : describe(m, site, decorator, value, holder, program.text(define));
  }
  frame.set(definition, value);
  if (holder && define < node) m.store(holder, program.text(define), value, true);
  return NULL;
}
