import { Branch, NONE } from '@bug-hunter/code-index/internal';
import { Words } from '../../map/access/words.js';
import { Names, isIdentifier, isOwnerColumn } from '../names.js';
import { NOTHING, add, choice, madeOf, type Term } from '../terms.js';
import type { Walk } from '../walk.js';
import { emptied } from './examining.js';
import { fieldsOf } from './structs.js';

/** The fields that access turns on: a key, an owner or a right. */
const matters = (name: string): boolean =>
  isIdentifier(name) || isOwnerColumn(name) || Names.grant.test(name) || Words.privilege.test(name);

/** Each such field of a struct is an input of its own, unless its tag keeps the request from it. */
function bind(walk: Walk, target: Term, source: Term, site: number): void {
  const { code, ledger } = walk;
  for (const { name, sentAs, isScalar } of fieldsOf(code.r, target.type ?? NONE)) {
    const old = target.fields?.get(name) ?? NOTHING;
    if (sentAs === undefined) target.fields?.set(name, old);
    else if (isScalar && matters(name))
      target.fields?.set(name, choice([old, ledger.member(source, sentAs, site)]));
  }
}

/** Writes a value through a pointer: a request into a struct, a row into a record, or a copy. */
export function fill(walk: Walk, target: Term, source: Term, site: number): void {
  if (!target.fields || target.is || target === source) return;
  target.own |= source.own;
  target.all |= source.all;
  for (const [name, field] of (!source.is && source.fields) || []) add(target, name, field);
  if ((source.own & walk.ledger.inputs) !== 0n)
    bind(walk, target, madeOf(source.all, source.own), site);
}

/**
 * An assignment to a field. What the request has put there is taken to be gone, even under a
 * condition, which may well be the check of it. Only a default for an empty field leaves it.
 */
export function assign({ ledger, code }: Walk, target: Term, store: number, value: Term): void {
  const { program } = code.r;
  const name = program.text(store);
  const [condition = NONE] = code.branches.conditionsOver(store);
  const isDefault =
    program.flag(program.guard(store)) === Branch.True &&
    program.text(condition) === '==' &&
    program.text(emptied(program, condition)) === name;
  if (!isDefault && ((target.fields?.get(name)?.own ?? 0n) & ledger.inputs) !== 0n)
    target.fields?.delete(name);
  add(target, name, value);
}
