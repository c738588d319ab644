import { NONE, Op } from '@bug-hunter/code-index/internal';
import { Words } from '../map/access/words.js';
import type { Call } from './calls.js';
import { Names } from './names.js';
import { readField, readInput } from './reading.js';
import {
  CALLER,
  CONTEXT,
  NOTHING,
  SOME_CONTEXT,
  THE_CALLER,
  add,
  choice,
  elementOf,
  holding,
  madeOf,
  originsOf,
  type Term,
} from './terms.js';
import type { Walk } from './walk.js';

const GETS = /^(?:get|getlist|getAll|pop|param|query|header|get_argument|valid)$/;
const ADDS = /^(?:push|unshift|append|extend|add)$/;
/** These give the request, for the next call on it. */
const SAME_EXCHANGE =
  /^(?:status|code|type|header|switchTo\w+|get(?:Request|Response|Context)|create)$/;
const FILLS = /^(?:assign|merge|extend|defaults)$/;
/** Two values that these join are still two. */
const JOINS = /^(?:and_?|or_?|not_?|all|allSettled|resolve|gather|sql)$/;

/** The methods of a request, of its response and of what holds its parts. */
function ofExchange(walk: Walk, { site, name, self, values }: Call): Term | undefined {
  const [first = NOTHING, second] = values;
  const input = walk.code.inputs.get(site);
  if (name === 'set' && first.text !== undefined && second && self.is === 'exchange')
    return (add(self, first.text, second), NOTHING);
  if (input && !self.fields?.has(first.text ?? '')) return readInput(walk, input, site);
  const holdsParts =
    self.is === 'exchange' || self.is === 'headers' || self.own !== 0n || self.fields;
  if (holdsParts && self.is !== 'view' && GETS.test(name) && first.text !== undefined)
    return readField(
      walk,
      name === 'get' || self.is !== 'exchange' ? self : walk.ledger.input(undefined, site),
      first.text,
      site,
    );
  if (name === 'getArgs' && self.is) return walk.ledger.input(undefined, site);
  if (name === 'create' && first.is === 'exchange') return first;
  if (self.is !== 'exchange' || Names.check.test(name)) return undefined;
  if (SAME_EXCHANGE.test(name)) return self;
  for (const value of values) walk.ledger.shown |= originsOf(value);
  return values.length === 0
    ? readField(walk, self, name.replace(/^get_?/, '').toLowerCase(), site)
    : undefined;
}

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
    return walk.call(closure.fn, closure.outer, {
      self: NOTHING,
      values: given,
      keywords: NOTHING,
    });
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

/** `eq(notes.id, id)` and `where('id', id)` name a column. */
function columnOf({ code: { r } }: Walk, { site, values }: Call): string | undefined {
  const [first, second] = values;
  const written = r.program.argument(site, 0);
  if (!first || !second || first.all !== 0n) return undefined;
  return r.program.op(written) === Op.Member ? r.program.text(written) : undefined;
}

/** A call that is not followed. With `isOwn` it runs code of the repository, which may check what it is given. */
export function libraryCall(walk: Walk, call: Call, isOwn: boolean): Term {
  const { site, name, self, values, keywords } = call;
  const { ledger, code } = walk;
  const { program, pointsTo } = code.r;
  const known = ofExchange(walk, call);
  if (known) return known;
  if (ADDS.test(name) && self.fields && !self.is) {
    for (const value of values) add(self, `${self.fields.size}`, value);
    return NOTHING;
  }
  const given = [
    self,
    ...values,
    ...(keywords.fields?.values() ?? []),
    madeOf(keywords.all, keywords.own),
  ];
  const parts = given.filter((one) => originsOf(one) !== 0n);
  const callee = program.operand(site, 0);
  const isCheck = Names.check.test(name);
  const isUnread = isOwn || pointsTo.tokens(callee).length === 0;
  const isPassed = program.op(program.origin(callee)) === Op.Parameter;
  const takesRequest =
    values.some(({ is }) => is === 'exchange' || is === 'view') || self.is === 'view';
  // What is given the whole request may read any input in it.
  const whole =
    takesRequest && (isCheck || (isPassed && !code.isUnused(site)))
      ? [ledger.input(undefined, site).all, CONTEXT]
      : [];
  const isSure = Names.compares.test(name) || (isCheck && whole.length === 0);
  const all = ledger.meet([...parts.map((part) => originsOf(part)), ...whole], site, isSure);
  if (
    !Names.tells.test(name) &&
    ((isCheck && ((all & CALLER) !== 0n || Names.ofAccess.test(name))) ||
      (isUnread && !JOINS.test(name)))
  )
    ledger.tested |= all & ledger.verdicts;
  const [only, other] = parts;
  const column = columnOf(walk, call);
  let made = madeOf(all);
  if (only && !other && whole.length === 0)
    made = only.is ? (Words.findsCaller.test(name) ? THE_CALLER : SOME_CONTEXT) : only;
  if (column !== undefined && only && !other) made = holding([[column, only]]);
  else if (other && (JOINS.test(name) || FILLS.test(name) || name === 'Q')) made = choice(parts);
  else if (
    keywords.fields &&
    only &&
    (name === 'Q' || name === 'dict' || /^[A-Z]/.test(name)) &&
    values.length === 0
  )
    made = keywords;
  if (FILLS.test(name) && values[0]?.fields && !values[0].is && program.operand(site, 1) !== NONE)
    Object.assign(values[0], choice(values), { fields: choice(values).fields ?? values[0].fields });
  const result = runCallbacks(walk, call, made) ?? made;
  return (result.all & CALLER) === 0n &&
    self.is === 'view' &&
    result === NOTHING &&
    /^get_(?:object|queryset)$/.test(name)
    ? SOME_CONTEXT
    : result;
}
