import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import { remember } from '@bug-hunter/contracts/internal';
import { Words } from '../map/access/words.js';
import { decoratorsOf } from '../program/annotations.js';
import { Names, isIdentifier } from './names.js';
import { readInput } from './reading.js';
import { CALLER, NOTHING, SOME_CONTEXT, THE_CALLER, choice, madeOf, type Term } from './terms.js';
import { givenAs } from './typed/requests.js';
import type { Walk } from './walk.js';

const DEPENDS = /^(?:Depends|Security)$/;
const OF_EXCHANGE = /^(?:Req|Res|Request|Response|Context|Ctx|ConnectedSocket)$/;
const OF_DATABASE = /^(?:db|session|db_session|conn|connection|cursor)$/;

function functionAt({ code: { r } }: Walk, node: number): number {
  return r.pointsTo.tokens(node).find((token) => r.heap.isFunction(token)) ?? NONE;
}

/** What FastAPI's `Depends` or a decorator of NestJS's `createParamDecorator` works out. */
function provided(walk: Walk, call: number): Term | undefined {
  const { program, constants } = walk.code.r;
  const name = program.spelling(call);
  if (OF_EXCHANGE.test(name)) return walk.exchange;
  if (DEPENDS.test(name)) {
    const fn = functionAt(walk, program.argument(call, 0));
    // A library's scheme gives the key that the request brings.
    if (fn === NONE && walk.code.meaningAt(program.argument(call, 0))) return THE_CALLER;
    return remember(walk.results, `${fn}`, () =>
      fn !== NONE && walk.mayRun(fn) ? runAsFramework(walk, fn) : SOME_CONTEXT,
    );
  }
  const maker = constants.definition(program.operand(call, 0));
  const fn =
    program.spelling(maker) === 'createParamDecorator'
      ? functionAt(walk, program.argument(maker, 0))
      : NONE;
  if (fn === NONE || !walk.mayRun(fn)) return undefined;
  const values = [walk.valueOf(program.argument(call, 0), undefined), walk.exchange];
  return choice([walk.call(fn, undefined, { values }), SOME_CONTEXT]);
}

/** The calls in `Annotated[User, Depends(…)]`, also behind an alias. */
function declarationsOf({ code: { r } }: Walk, parameter: number): number[] {
  const { program, constants } = r;
  const types = program.annotationsOf(parameter).map((type) => constants.definition(type));
  return types.flatMap((type) => program.candidates(type)).filter((at) => program.isCall(at));
}

/** `@Args({ name: 'id' })`. */
function optionName({ code: { r } }: Walk, parameter: number): string | undefined {
  const { program, constants } = r;
  const options = program.argument(decoratorsOf(program, parameter)[0] ?? NONE, 0);
  const [name] = options === NONE ? [] : constants.fieldValues(options, program.intern('name'));
  return name === undefined ? undefined : constants.text(name);
}

/** What a framework, or a wrapper that was not followed, passes for a parameter. */
function givenFor(walk: Walk, parameter: number): Term {
  const { code, entrance, ledger, exchange } = walk;
  const { program, language, calls } = code.r;
  const name = program.text(parameter);
  const declared = declarationsOf(walk, parameter)
    .map((call) => provided(walk, call))
    .find(Boolean);
  const isCaller = Words.caller.test(name) || Names.caller.test(name);
  if (declared) {
    if (OF_DATABASE.test(name)) return NOTHING;
    return (isCaller || /user(?:_?id)?$/i.test(name)) && (declared.all & ledger.inputs) === 0n
      ? THE_CALLER
      : declared;
  }
  const isInPath = entrance.path.placeholders.some((one) => one.name === name);
  const input = code.inputs.get(parameter);
  const takesAll = program.flag(parameter) === Flag.Keywords;
  if (isInPath && language.hasPythonObjects) return ledger.input(name, parameter);
  if (takesAll) return ledger.input(undefined, parameter);
  if (
    Words.exchange.test(name) ||
    (name === 'opts' && entrance.kind === 'rpc') ||
    program.op(parameter) === Op.Rest
  )
    return exchange;
  if (input && !(language.hasPythonObjects && input.channel === 'params')) {
    const isNamed =
      ((entrance.kind === 'action' || language.hasPythonObjects) && !Words.input.test(name)) ||
      isIdentifier(name);
    const own = input.name ?? optionName(walk, parameter) ?? (isNamed ? name : undefined);
    return readInput(walk, { ...input, name: own }, parameter);
  }
  if (isCaller || name === 'session') return THE_CALLER;
  if (Words.input.test(name)) return ledger.input(undefined, parameter);
  if (Words.next.test(name)) return NOTHING;
  if (Names.tenant.test(name)) return madeOf(CALLER);
  // A pattern takes a context apart, or else the arguments of a resolver.
  if (name === '')
    return entrance.kind === 'graphql' && calls.position(parameter) === 1
      ? ledger.input(undefined, parameter)
      : exchange;
  return Names.service.test(name) ? NOTHING : SOME_CONTEXT;
}

/** Runs a handler, a middleware or a dependency. */
export function runAsFramework(walk: Walk, fn: number): Term {
  const { program, language } = walk.code.r;
  if (language.isTyped) {
    const self = walk.valueOf(program.operand(fn, 0), undefined);
    return walk.run(fn, undefined, self, (parameter) => givenAs(walk, parameter));
  }
  return walk.run(fn, undefined, walk.view, (parameter) => givenFor(walk, parameter));
}
