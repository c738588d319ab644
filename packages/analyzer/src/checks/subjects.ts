import { NONE, Op } from '@bug-hunter/code-index/internal';
import { isDigit } from '../program/steps.js';
import type { Resolution } from '../resolve/resolution.js';
import { expressionOf } from './expressions.js';
import { USER_NAME, all, any, type Check, type Knowledge, type Test } from './knowledge.js';
import { mayBeUserName } from './user-names.js';

const MAX_DEPTH = 5;
/** The fields and methods of a `#Url` that give one of its parts. */
const OF_URL = /^(?:Scheme|Host|Hostname|Path)$/;

/** A test of `node`, which also says something about the values that `node` was made from. */
export function about(
  r: Resolution,
  node: number,
  test: Test & Pick<Check, 'of' | 'against'>,
  via: readonly string[] = [],
  depth: number = 0,
): Knowledge | undefined {
  const { program, places, edges } = r;
  if (node === NONE) return undefined;
  const origin = program.origin(node);
  const op = program.op(origin);
  if (op === Op.String || op === Op.Number || op === Op.Literal) return undefined;
  const parts: (Knowledge | undefined)[] = [{ place: places.of(node), check: { ...test, via } }];
  const made = expressionOf(r, origin);
  if (made) {
    const of = made.steps + (test.of ?? '');
    parts.push({ place: places.of(made.base), check: { ...test, via, of } });
  }
  // What a text is made from may be of any type.
  if (depth >= MAX_DEPTH || test.of !== undefined || test.is === 'no-string') return all(parts);
  const deeper = (inner: number, step?: string): void => {
    parts.push(about(r, inner, test, step === undefined ? via : [...via, step], depth + 1));
  };
  const first = program.operand(origin, 0);
  const isVetting = test.is === 'vetted';
  const holder = program.isCall(origin) ? program.operand(origin, 1) : first;
  if (OF_URL.test(program.spelling(origin)) && op !== Op.Read && r.isA(holder, 'Url')) {
    const isOnlyThere = test.is === 'different' && test.text === '';
    if (!isOnlyThere) deeper(holder, `.${program.spelling(origin).toLowerCase()}`);
  } else if (program.isCall(origin)) {
    const seen = new Set<number>();
    for (const { from, flow } of edges.into.get(origin)) {
      if (flow?.mode !== 'derived' || seen.has(from)) continue;
      seen.add(from);
      // `Path(name)` has the text of its argument.
      const isWrapped =
        flow.effect === 'append-path' &&
        /Path$/.test(program.spelling(origin)) &&
        program.arguments(origin).length === 1;
      // `name.replace('-', '').isalnum()`
      const isThinned =
        test.is === 'safe' &&
        test.kinds !== undefined &&
        flow.effect === 'replace-all' &&
        /^[-_]$/.test(r.constants.template(program.argument(origin, 0)));
      deeper(from, flow.cleans ? 'part' : isWrapped || isThinned ? undefined : flow.effect);
    }
    if (
      (test.is === 'prefixed' || (test.is === 'equal' && via.length > 0)) &&
      r.calls.targets.has(origin)
    ) {
      for (const value of program.arguments(origin)) deeper(value, 'call');
    }
  } else if (op === Op.Index || (op === Op.Member && isDigit(program.text(origin)))) {
    const piece = program.text(origin) === '0' ? 'part' : 'element';
    const steps = [...via, piece, ...(mayBeUserName(r, origin) ? [USER_NAME] : [])];
    // `text.split(…)[0]` is one cut.
    parts.push(about(r, first, test, steps, depth + Number(!program.isCall(first))));
  } else if (op === Op.Member && program.isCall(program.origin(first))) {
    deeper(first, `.${program.text(origin)}`);
  } else if (op === Op.Array && via.at(-1)?.startsWith('common-')) {
    for (const element of program.operands(origin)) deeper(element);
  } else if (op === Op.Concat && test.is === 'listed') {
    for (const part of program.operands(origin)) deeper(part);
  } else if (op === Op.Concat && test.is === 'prefixed') {
    deeper(first);
  } else if (op === Op.Read && program.arity(origin) === 2 && (via.length > 0 || isVetting)) {
    // `realpath(path) if follows else abspath(path)`, or a URL whose query is cut off if it has one.
    parts.push(any(program.operands(origin).map((one) => about(r, one, test, via, depth + 1))));
  } else if (op === Op.Operator && program.text(origin) === 'or') {
    deeper(first);
  }
  return all(parts);
}
