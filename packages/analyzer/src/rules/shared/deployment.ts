import { Branch, NONE, Op } from '@bug-hunter/code-index/internal';
import type { Program } from '../../program/program.js';
import { nodesIn, branchesTo, classOf } from '../../program/structure.js';
import { wordsOf } from '../../program/words.js';
import type { RuleContext } from '../../rule-context.js';

const FOR_DEVELOPERS =
  /(?:^|[ /])(?:dev(?:project|site|server)?|devel|develop|development|local|tests?|tester|testing|ci|e2e|debug|example|sample|mock|fake|docs)(?:$|[ /])/;
const FOR_TESTS = /\b(?:tests?|testing|e2e|mock|fake|stub)\b/;
const MODE = /debug|\bdev|_dev|test|local|\benv\b|_env\b|environment|production|\bprod/i;
const IS_DEBUGGING = /^[\w.['"]*debug['"\]]*$/i;
const LOADS_MORE = /^from_(?:pyfile|envvar|prefixed_env|file)$/;

/** The words in the names of a node's file, its folder, its class and its function. */
function namesAround({ r: { program }, locator }: RuleContext, node: number): string[] {
  const path = locator.file(node).replace(/\.\w+$/, '');
  return [
    ...path.split('/').slice(-2),
    program.text(classOf(program, node)),
    ...(locator.symbol(node) ?? '').split('.'),
  ].map(wordsOf);
}

/** Whether the names around a node say that it serves tests. */
export function isForTests(cx: RuleContext, node: number): boolean {
  const isNamed = namesAround(cx, node).some((words) => FOR_TESTS.test(words));
  return isNamed || cx.liveness.servesTests(node);
}

/** Whether its file, class, function or condition keeps a node from running in production. */
export function isForDevelopers(cx: RuleContext, node: number): boolean {
  const { locator } = cx;
  const { program } = cx.r;
  if (/^docs?\//.test(locator.file(node)) || cx.liveness.servesTests(node)) return true;
  if (cx.liveness.sideOf(node) === 'sample') return true;
  if (namesAround(cx, node).some((words) => FOR_DEVELOPERS.test(words))) return true;
  return branchesTo(program, node).some((branch) => {
    const test = program.operand(branch, 0);
    const text = test === NONE ? '' : locator.quote(test);
    // What follows `if debug: return` is the code for production.
    return MODE.test(text) && (program.flag(branch) !== Branch.False || !IS_DEBUGGING.test(text));
  });
}

/** A variable of a module or a class, a key of a mapping, or a named argument. */
export interface Setting {
  node: number;
  name: string;
  value: number;
}

export function settingsNamed(program: Program, names: RegExp): Setting[] {
  return program
    .nodes(Op.Define, Op.Store)
    .filter((node) => names.test(program.text(node)))
    .map((node) => ({ node, name: program.text(node), value: program.operand(node, 1) }));
}

/** What the same module, class or mapping sets beside a setting. */
export function besides({ r }: RuleContext, { node }: Setting, name: string): number[] {
  return r.constants.field(r.program.operand(node, 0), name);
}

/** Whether production replaces the value: in a module or class built on this one, or from a file. */
function isOverridden(cx: RuleContext, { node, name }: Setting, all: readonly Setting[]): boolean {
  const { program } = cx.r;
  const holder = program.operand(node, 0);
  const own = classOf(program, node);
  const heirs = program
    .nodes(Op.Copy, Op.Inherit)
    .filter((at) => program.op(at) === Op.Inherit || program.op(holder) === Op.Object)
    .filter((at) => {
      const from = cx.r.constants.definition(program.operand(at, 1));
      return from === (own === NONE ? holder : own);
    })
    .map((at) => program.operand(at, 0));
  const isReplaced = all.some(
    (other) =>
      other.name === name &&
      [program.operand(other.node, 0), classOf(program, other.node)].some((at) =>
        heirs.includes(at),
      ) &&
      !isForDevelopers(cx, other.node),
  );
  if (isReplaced) return true;
  const owner = program.owner(node);
  return nodesIn(program, owner)
    .filter((at) => at > node && program.owner(at) === owner)
    .some((at) => program.isCall(at) && LOADS_MORE.test(program.spelling(at)));
}

/** The settings with these names that production runs with, among those that `isBad`. */
export function deployedSettings(
  cx: RuleContext,
  names: RegExp,
  isBad: (setting: Setting) => boolean,
): Setting[] {
  const { program } = cx.r;
  const all = settingsNamed(program, names);
  // A module's variable is exported at its end, so only its value knows the condition.
  return all.filter(
    (setting) =>
      isBad(setting) &&
      !isForDevelopers(cx, setting.node) &&
      !isForDevelopers(cx, program.origin(setting.value)) &&
      !isOverridden(cx, setting, all),
  );
}
