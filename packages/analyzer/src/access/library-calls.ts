import { Op } from '@bug-hunter/code-index/internal';
import { Words } from '../map/access/words.js';
import type { Call } from './calls.js';
import { exchangeCall } from './exchange-calls.js';
import { Names, isAccessCheck } from './names.js';
import { CALLER, CONTEXT, NOTHING, SOME_CONTEXT, THE_CALLER } from './terms.js';
import { add, choice, elementOf, holding, madeOf, originsOf } from './terms.js';
import type { Origins, Term } from './terms.js';
import { requestCall } from './typed/requests.js';
import type { Walk } from './walk.js';
import { callsParameter } from './targets.js';

const ADDS = /^(?:push|unshift|append|extend|add)$/;
/** These copy their other arguments into the first. */
const FILLS = /^(?:assign|merge|extend|defaults)$/;
/** Two values that these join are still two. */
const JOINS = /^(?:and_?|or_?|not_?|all|allSettled|resolve|gather|sql)$/;

/** A library runs a callback on what the call is given. */
function runCallbacks(
  walk: Walk,
  { site, name, self, values }: Call,
  made: Term,
): Term | undefined {
  const results = values.flatMap(({ closure }) => {
    if (!closure || !walk.mayRun(closure.fn) || Words.listens.test(name)) return [];
    const item =
      name === 'then' ? self : self.all !== 0n || self.fields ? elementOf(self) : elementOf(made);
    const { program } = walk.code.r;
    const takesError = /^_?(?:e|err|error)$/.test(program.text(program.argument(closure.fn, 0)));
    const given = takesError ? [NOTHING, made] : name === 'reduce' ? [NOTHING, item] : [item];
    return walk.call(closure.fn, closure.outer, { values: given });
  });
  if (results.length === 0) return undefined;
  const result = choice(results);
  if (/^(?:catch|finally)$/.test(name)) return self;
  if (name === 'map') return holding([['', result]]);
  if (!Names.selects.test(name)) return result === NOTHING && name !== 'then' ? made : result;
  walk.ledger.tested |= result.all;
  const kept = elementOf(self);
  return madeOf(walk.ledger.meet([originsOf(kept) | originsOf(result)], site, true), kept.own);
}

/** What a call that is given the whole request may read of it. */
function readOfRequest({ code, ledger }: Walk, { site, name, self, values }: Call): Origins[] {
  const takesRequest = [self, ...values].some(({ is }) => is === 'exchange' || is === 'view');
  // A check may find the caller in the context that it is given.
  const takesContext = code.r.program.text(code.r.program.argument(site, 0)) === 'ctx';
  if (code.r.language.isTyped && !takesRequest)
    return takesContext && isAccessCheck(name) ? [CONTEXT] : [];
  const isPassed = callsParameter(code.r, site);
  const mayCheck = Names.check.test(name) || (isPassed && !code.isUnused(site));
  return takesRequest && mayCheck ? [ledger.input(undefined, site).all, CONTEXT] : [];
}

/** A call's result where it keeps the shape of what it is given, whose `parts` have origins. */
function shapeOf(
  { code }: Walk,
  { site, name, values, keywords }: Call,
  parts: readonly Term[],
): Term | undefined {
  const { program } = code.r;
  const [only, other] = parts;
  if (!only) return undefined;
  if (
    keywords.fields &&
    values.length === 0 &&
    /^(?:dict|[A-Z]\w*)$/.test(name) &&
    (!other || name !== 'Q')
  )
    return keywords;
  if (other)
    return JOINS.test(name) || FILLS.test(name) || name === 'Q' ? choice(parts) : undefined;
  // `eq(notes.id, id)` names a column.
  const column = program.argument(site, 0);
  if (values.length > 1 && values[0]?.all === 0n && program.op(column) === Op.Member)
    return holding([[program.text(column), only]]);
  if (only.is) return Words.findsCaller.test(name) ? THE_CALLER : SOME_CONTEXT;
  return only;
}

/** A call that is not followed. With `isOwn` it runs code of the repository, which may check what it is given. */
export function libraryCall(walk: Walk, call: Call, isOwn: boolean): Term {
  const { site, name, self, values, keywords } = call;
  const { ledger, code } = walk;
  const { program, pointsTo } = code.r;
  const { isTyped } = code.r.language;
  const known =
    (isTyped ? requestCall(walk, call) : undefined) ??
    (isTyped && self.is === 'exchange' ? undefined : exchangeCall(walk, call));
  if (known) return known;
  if (ADDS.test(name) && self.fields && !self.is) {
    for (const value of values) add(self, `${self.fields.size}`, value);
    return NOTHING;
  }
  const named = [...(keywords.fields?.values() ?? []), madeOf(keywords.all, keywords.own)];
  const parts = [self, ...values, ...named].filter((one) => originsOf(one) !== 0n);
  const read = readOfRequest(walk, call);
  const isCheck = Names.check.test(name);
  const isSure = Names.compares.test(name) || (isCheck && read.length === 0);
  const all = ledger.meet([...parts.map(originsOf), ...read], site, isSure);
  if (isSure) for (const { own } of parts) ledger.examined |= own;
  const isUnread = (): boolean =>
    (isOwn || pointsTo.tokens(program.operand(site, 0)).length === 0) && !JOINS.test(name);
  const checksCaller = isCheck && ((all & CALLER) !== 0n || Names.ofAccess.test(name));
  // Either may throw.
  if ((all & ledger.verdicts) !== 0n && !Names.tells.test(name) && (checksCaller || isUnread()))
    ledger.tested |= all & ledger.verdicts;
  const made = (read.length === 0 ? shapeOf(walk, call, parts) : undefined) ?? madeOf(all);
  const [target] = values;
  if (FILLS.test(name) && target?.fields && !target.is) {
    const filled = choice(values);
    Object.assign(target, {
      own: filled.own,
      all: filled.all,
      fields: filled.fields ?? target.fields,
    });
  }
  const isOfView = self.is === 'view' && /^get_(?:object|queryset)$/.test(name);
  return runCallbacks(walk, call, made) ?? (isOfView && made === NOTHING ? SOME_CONTEXT : made);
}
