import type { Rule } from '../rule.js';
import { faultRule } from './fault-rule.js';

export const CALL_RULES: readonly Rule[] = [
  faultRule({
    id: 'discarded-result',
    title: 'Result of a pure method is thrown away',
    description:
      'A method that gives a new string or array is called as if it changed the old one.',
    help: 'Assign the result.',
    severity: 'Medium',
    category: 'logic',
    cwe: 'CWE-252',
    limits:
      'The type must show in an annotation, a literal or a built-in call in the same file. ' +
      'In Python it goes by the name of a string method, called on a parameter or on evident text.',
    example: {
      buggy: `export function label(id) {
  let text = 'item ' + id;
  text.trim();
  return text;
}`,
      fixed: `export function label(id) {
  let text = 'item ' + id;
  text = text.trim();
  return text;
}`,
    },
    tier: 'shown',
    note: 'nothing keeps this result',
  }),
  faultRule({
    id: 'numbers-sorted-as-text',
    title: 'Numbers sorted as text',
    description:
      '`sort()` with no comparator orders numbers by their digits, so 10 comes before 9.',
    help: 'Pass a comparator: (a, b) => a - b.',
    severity: 'Medium',
    category: 'logic',
    cwe: 'CWE-1025',
    limits:
      'The type must show in the same file. A list that is joined at once is taken for a key.',
    example: {
      buggy: `export const ports = (text) => text.split(',').map(Number).sort();`,
      fixed: `export const ports = (text) => text.split(',').map(Number).sort((a, b) => a - b);`,
    },
    tier: 'shown',
    note: 'this compares as text',
  }),
  faultRule({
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
  }),
  faultRule({
    id: 'double-reply',
    title: 'Branch answers and falls through',
    description:
      'A branch sends a response, or passes an error to a callback, and then runs on into a ' +
      'second answer.',
    help: 'Return after the first answer.',
    severity: 'Medium',
    category: 'error-handling',
    cwe: 'CWE-705',
    limits:
      'It knows responses and callbacks by their usual parameter names, and both answers must ' +
      'be in one block.',
    example: {
      buggy: `export function show(req, res) {
  if (!req.user) res.sendStatus(401);
  res.json({ ok: true });
}`,
      fixed: `export function show(req, res) {
  if (!req.user) return res.sendStatus(401);
  res.json({ ok: true });
}`,
    },
    tier: 'structural',
    note: 'no return follows this answer',
  }),
];
