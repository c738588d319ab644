import type { Node } from 'web-tree-sitter';
import { Flag, NONE, Op } from '../../ir/module-ir.js';
import { inFunction } from './functions.js';
import { importModule } from './imports.js';
import type { Lowering } from './lowering.js';
import { storeAt } from './targets.js';

/** The arguments of a call. `keywords` is the object of the named ones, or `NONE`. */
export interface Given {
  written: Node[];
  values: number[];
  keywords: number;
}

/** Gives nothing to leave the call as it is. */
type Special = (cx: Lowering, at: Node, given: Given) => number | undefined;

const MAX_LOCALS = 64;
const NUMBER_TYPES = /^[\s(]*(?:(?:int|float|bool)[\s,|)]*)+$/;

const getAttribute: Special = (cx, at, { values: [base, key, fallback] }) => {
  if (base === undefined || key === undefined) return undefined;
  const name = cx.textOf(key);
  const value =
    name === undefined
      ? cx.add(Op.Index, at, [base, key], cx.prefixOf(key) || undefined)
      : cx.member(base, name, at);
  return fallback === undefined ? value : cx.operator('or', at, [value, fallback]);
};

const setAttribute: Special = (cx, at, { values: [base, key, value] }) => {
  if (base === undefined || key === undefined || value === undefined) return undefined;
  storeAt(cx, base, key, value, at);
  return cx.none(at);
};

const isInstance: Special = (cx, at, { written: [, types], values: [value] }) => {
  if (!types || value === undefined || types.text.length > 40) return undefined;
  const kind = NUMBER_TYPES.test(types.text) ? 'number' : types.text === 'str' ? 'string' : '';
  if (!kind) return cx.operator('instanceof', at, [value]);
  const expected = cx.add(Op.String, types, undefined, kind);
  return cx.operator('==', at, [cx.operator('typeof', at, [value]), expected]);
};

/** `import_module('plugins.' + name)` is any module of that package. */
const importByName: Special = (cx, at, { values: [name = NONE] }) => {
  const text = cx.textOf(name);
  if (text !== undefined) return importModule(cx, text, at);
  const folder = /^([\w.]+)\.\w*$/.exec(cx.prefixOf(name))?.[1];
  return folder === undefined
    ? undefined
    : cx.add(Op.Submodule, at, [importModule(cx, folder, at)]);
};

/** Calls `values[0]` with the other values, then `more`. */
function callWith(cx: Lowering, at: Node, values: readonly number[], more: number[]): number {
  const [callee = cx.add(Op.Unknown, at), ...rest] = values;
  const [receiver = NONE] = cx.ir.opOf(callee) === Op.Member ? cx.ir.operandsOf(callee) : [];
  return cx.add(Op.Call, at, [callee, receiver, ...rest, ...more]);
}

const partial: Special = (cx, at, { values, keywords }) => {
  const fn = cx.add(Op.Function, at, []);
  inFunction(cx, fn, at, () => {
    const rest = cx.add(Op.Rest, at);
    const later = cx.add(Op.Parameter, at, undefined, undefined, Flag.Keywords);
    for (const parameter of [rest, later]) cx.ir.append(fn, parameter);
    const named = cx.add(Op.Object, at, [...cx.ir.operandsOf(keywords)], undefined, Flag.Keywords);
    cx.ir.append(named, cx.add(Op.Copy, at, [named, later]));
    cx.add(Op.Return, at, [callWith(cx, at, values, [cx.add(Op.Spread, at, [rest]), named])]);
  });
  return fn;
};

const callOnThread: Special = (cx, at, { values, keywords }) =>
  callWith(cx, at, values, keywords === NONE ? [] : [keywords]);

const locals: Special = (cx, at) => {
  if (cx.ir.owner === 0) return cx.add(Op.Read, at, [cx.exports]);
  const object = cx.add(Op.Object, at);
  for (const name of cx.variables.assigned(MAX_LOCALS)) {
    cx.add(Op.Define, at, [object, cx.read(name, at)], name);
  }
  return object;
};

const firstArgument: Special = (_cx, _at, { values }) => values[0];

/** The functions that stand for syntax in other languages, by their qualified name. */
export const SPECIAL_CALLS: ReadonlyMap<string, Special> = new Map<string, Special>([
  ['getattr', getAttribute],
  ['setattr', setAttribute],
  ['locals', locals],
  ['isinstance', isInstance],
  ['len', (cx, at, { values: [value] }) => value && cx.member(value, 'length', at)],
  ['typing.cast', (_cx, _at, { values }) => values[1]],
  ['importlib.import_module', importByName],
  ['functools.partial', partial],
  ['asyncio.to_thread', callOnThread],
  ['starlette.concurrency.run_in_threadpool', callOnThread],
  ['fastapi.concurrency.run_in_threadpool', callOnThread],
  ['anyio.to_thread.run_sync', callOnThread],
  ['trio.to_thread.run_sync', callOnThread],
  ['gevent.spawn', callOnThread],
  ['eventlet.spawn', callOnThread],
  ['asgiref.sync.sync_to_async', firstArgument],
  ['asgiref.sync.async_to_sync', firstArgument],
  ['channels.db.database_sync_to_async', firstArgument],
  ['vars', firstArgument],
]);

/** Pydantic's `Model.model_validate(data)` is `Model(**data)`. */
function construct(cx: Lowering, at: Node, model: number, data: number): number {
  const named = cx.add(Op.Object, at, undefined, undefined, Flag.Keywords);
  cx.ir.append(named, cx.add(Op.Copy, at, [named, data]));
  return cx.add(Op.Call, at, [model, NONE, named]);
}

/** The methods that stand for a plain call, whatever their receiver is. */
export function lowerSpecialMethod(
  cx: Lowering,
  at: Node,
  name: string,
  receiver: number,
  { values }: Given,
): number | undefined {
  const [first, ...rest] = values;
  if (receiver === NONE || first === undefined) return undefined;
  if (name === 'run_in_executor' && rest.length > 0) return callWith(cx, at, rest, []);
  return /^(?:model_validate(?:_json)?|parse_(?:obj|raw))$/.test(name)
    ? construct(cx, at, receiver, first)
    : undefined;
}
