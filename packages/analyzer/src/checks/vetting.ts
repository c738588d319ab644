import { Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../resolve/resolution.js';
import { wordsOf } from '../program/words.js';
import { all, type Knowledge } from './knowledge.js';
import { about } from './subjects.js';

const VALIDATOR =
  /\b(?:(?:in)?valid\w*|(?:un)?safe|(?:dis)?allow(?:ed|list)?|trust(?:ed)?|verif\w+|saniti\w+|(?:white|black)list\w*|forbid\w*|illegal|inside|within|traversal)\b|^(?:check|assert)\b/;
/** As a statement, `safeWrite(name)` or `sanitize(name)` refuses nothing. */
const ASSERTION = /\b(?:assert|check|valid\w*|verify|ensure|guard|reject|forbid|disallow)\b/;
const PREDICATE = /^(?:is|has|can)\b|^exists$/;
/** These ask what a value is or who has sent it, not whether it may be used. */
const OF_OTHERS =
  /\b(?:string|str|object|obj|array|function|fn|buffer|stream|empty|nil|null|undefined|defined|def|absolute|relative|promise|element|node|primitive|map|set|property|own|\w+ exists)$|^is (?:dir|directory|file|plain)\b|\b(?:permissions?|perms?|access|auth\w*|owner\w*|roles?|admin)\b/;
/** A well-formed URL may name any host, and hold any attack in its path. */
const OF_SYNTAX = /^is (?:valid )?(?:https? |web )?ur[li]$|^can parse$/;
const FILES = /^(fs|file|files|path|fse)$/i;

/**
 * A call that has no body to read and no model, but whose name says that it judges its arguments.
 * Without an `outcome`, its verdict was compared with something, or it did not throw.
 */
export function vetting(
  r: Resolution,
  call: number,
  outcome: boolean | undefined,
): Knowledge | undefined {
  const { program, described, calls } = r;
  if (described.has(call) || calls.targets.has(call)) return undefined;
  const isGuard = (user: number): boolean => program.op(user) === Op.Guard;
  const listsHosts = (at: number): boolean => r.constants.field(at, 'host_whitelist').length > 0;
  const name = wordsOf(program.spelling(call));
  if (OF_SYNTAX.test(name) && !program.arguments(call).some(listsHosts)) return undefined;
  // Its result is an object, which is true whatever the schema says.
  if (outcome !== undefined && /^safe parse(?: async)?$/.test(name)) return undefined;
  if (outcome === undefined && !ASSERTION.test(name) && r.uses.of(call).every(isGuard))
    return undefined;
  const isOfFiles = FILES.test(program.spelling(program.operand(call, 1)));
  const isPredicate = outcome === true && PREDICATE.test(name) && !isOfFiles;
  if ((!isPredicate && !VALIDATOR.test(name)) || OF_OTHERS.test(name)) return undefined;
  return all(program.arguments(call).map((value) => about(r, value, { is: 'vetted' })));
}
