import { Op } from '@bug-hunter/code-index/internal';
import { Words } from '../../map/access/words.js';
import type { Program } from '../../program/program.js';
import { wordsOf } from '../../program/words.js';
import { Names } from '../names.js';
import { CALLER, CONTEXT, NOTHING, SOME_CONTEXT, THE_CALLER } from '../terms.js';
import { holding, originsOf, type Term } from '../terms.js';
import type { Walk } from '../walk.js';

/** The words of a key's name that say nothing of what is kept under it. */
const FILLER = /\b(?:ctx|context|key|current|from|get|must|x)\b| /g;
/** What a context holds for every request alike. */
const SERVICE =
  /^(?:app|server|db|database|tx|transaction|pool|env|cfg|conf|config|settings|log|redis|cache|queue|locale|lang|language|(?:request|trace)id|ip|clientip|method|host)$|(?:service|services|store|storage|logger|backend|manager)$/;
const OF_CALLER = /^(?:user|auth|jwt)?(?:session|claims|principal)$|^(?:user)?email$/;

const subjectOf = (name: string): string => wordsOf(name).replace(FILLER, '');

/** Whether a call reads from a context what may be the caller, and not a logger or a transaction. */
export function mayAskCaller(program: Program, call: number): boolean {
  if (!program.is(call, Op.Call, 'Value') || program.arguments(call).length !== 1) return false;
  const named = [program.argument(call, 0), ...program.annotationsOf(call)];
  return !named.some((node) => SERVICE.test(subjectOf(program.text(node))));
}

/** Whether a value was found by a part of the route's path. */
function isAddressed({ ledger, entrance }: Walk, value: Term): boolean {
  return ledger
    .fieldsIn(originsOf(value))
    .some(({ name }) => entrance.path.placeholders.some((one) => one.name === name));
}

/** What a value is that a middleware has left, for every route that has the same middleware. */
export function lasting(value: Term): Term {
  const all = originsOf(value);
  return (all & CALLER) !== 0n ? THE_CALLER : all === 0n ? NOTHING : SOME_CONTEXT;
}

/**
 * What the request holds under a key of its context, or in a field of the application's own context.
 * The key says what that is, or else the type that it is taken for, or else what was put there.
 */
export function kept(walk: Walk, key: string, node: number): Term {
  const { exchange, ledger, code } = walk;
  const { program } = code.r;
  const written = exchange.fields?.get(key) ?? NOTHING;
  if (isAddressed(walk, written)) return written;
  const types = program.annotationsOf(node).map((type) => program.text(type));
  for (const subject of [key, ...types].map(subjectOf)) {
    if (Words.privilege.test(subject)) return ledger.member(THE_CALLER, subject, node);
    if ([Words.caller, Names.tenant, OF_CALLER].some((names) => names.test(subject)))
      return THE_CALLER;
    if (SERVICE.test(subject)) return NOTHING;
  }
  if (written.is ?? written.closure) return written;
  if ((originsOf(written) & ledger.inputs) !== 0n) return written;
  if ((originsOf(written) & CALLER) !== 0n) return THE_CALLER;
  if (program.op(node) !== Op.Member) return SOME_CONTEXT;
  // A later middleware may fill in its fields.
  const part = written.all === CONTEXT && written.fields ? written : { ...holding(), all: CONTEXT };
  exchange.fields?.set(key, part);
  return part;
}
