import type { Resolution } from '../resolve/resolution.js';
import { all, type Knowledge } from './knowledge.js';
import { about } from './subjects.js';

const VALIDATOR =
  /valid|safe|allow|trust|verif|sanit|whitelist|blacklist|forbid|illegal|inside|within|traversal|^check|^assert/i;
const PREDICATE = /^_?(is|has|can)([A-Z_]|$)|^exists$/;
/** These ask what a value is, not whether it may be used. */
const OF_TYPE =
  /(String|Str|Object|Obj|Array|Function|Fn|Buffer|Stream|Empty|Nil|Null|Undefined|Defined|Def|Absolute|Relative|Exists|Promise|Element|Node|Primitive|Map|Set|Property|Own)$|^is(Dir|Directory|File|Plain)|^is_(dir|file|absolute|empty|str)/;
const FILES = /^(fs|file|files|path|fse)$/i;

/**
 * A call that cannot be read, but whose name says that it judges its arguments. Without an
 * `outcome`, its verdict was compared with something, or it did not throw.
 */
export function vetting(
  r: Resolution,
  call: number,
  outcome: boolean | undefined,
): Knowledge | undefined {
  const { program, described } = r;
  const name = program.spelling(call);
  if (described.has(call) || OF_TYPE.test(name)) return undefined;
  // Its result is an object, which is true whatever the schema says.
  if (outcome !== undefined && /^safeParse(?:Async)?$/.test(name)) return undefined;
  const isOfFiles = FILES.test(program.spelling(program.operand(call, 1)));
  const isPredicate = outcome === true && PREDICATE.test(name) && !isOfFiles;
  if (!isPredicate && !VALIDATOR.test(name)) return undefined;
  return all(program.arguments(call).map((value) => about(r, value, { is: 'vetted' })));
}
