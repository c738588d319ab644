import {
  declares,
  mentions,
  methodCall,
  pathOf,
  rootOf,
  search,
  writeTarget,
} from '../javascript/patterns/shapes.js';
import type { Walk } from '../javascript/patterns/walk.js';
import { boundNames, hasModifier } from '../javascript/syntax.js';
import { Kind, ts } from '../javascript/typescript.js';
import type { SyntaxRule } from './rule.js';

const COLLECTING: readonly string[] = ['push', 'unshift', 'add', 'set'];

export const asyncForeach: SyntaxRule = {
  id: 'async-foreach',
  title: 'Async callback in forEach',
  description:
    '`forEach` ignores the promises of its callback, and the code after it reads what the ' +
    'callback writes only later.',
  help: 'Use for...of with await, or await Promise.all over map.',
  severity: 'High',
  category: 'concurrency',
  cwe: 'CWE-362',
  limits:
    'It needs a variable that the callback writes after an await and the same block then ' +
    'reads.',
  example: {
    buggy: `export async function loadAll(ids, load) {
  const rows = [];
  ids.forEach(async (id) => rows.push(await load(id)));
  return rows;
}`,
    fixed: `export async function loadAll(ids, load) {
  const rows = [];
  for (const id of ids) rows.push(await load(id));
  return rows;
}`,
  },
  tier: 'shown',
  note: 'nothing waits for these callbacks',
  javascript: { ExpressionStatement: inJavaScript },
};

function inJavaScript(node: ts.ExpressionStatement, walk: Walk): void {
  const { expression } = node;
  const call = methodCall(ts.isAwaitExpression(expression) ? expression.expression : expression);
  const callback = call?.name === 'forEach' ? call.values[0] : undefined;
  if (!callback || !(ts.isArrowFunction(callback) || ts.isFunctionExpression(callback))) return;
  const pause =
    hasModifier(callback, Kind.AsyncKeyword) && search(callback.body, ts.isAwaitExpression);
  if (!pause) return;
  const own = callback.parameters.flatMap(({ name }) => boundNames(name));
  const filled = new Set<string>();
  search(callback.body, (at) => {
    const method = methodCall(at);
    const target = method && COLLECTING.includes(method.name) ? method.receiver : writeTarget(at);
    const path = target && at.end >= pause.end ? pathOf(target) : undefined;
    if (path !== undefined) filled.add(rootOf(path));
  });
  const shared = [...filled].filter(
    (name) => !own.includes(name) && !declares(callback.body, name),
  );
  for (const next of walk.following(node, walk.parent)) {
    const name = shared.find((each) => mentions(next, each));
    if (name !== undefined) {
      return walk.report(
        expression,
        `forEach does not wait for its async callback, so ${walk.quote(name)} is read before it is filled.`,
        `With one element or more, ${walk.quote(next)} runs while the callbacks still wait at ${walk.quote(pause)}`,
      );
    }
    // The code may be waiting for the callbacks in some other way.
    if (search(next, ts.isAwaitExpression)) return;
  }
}
