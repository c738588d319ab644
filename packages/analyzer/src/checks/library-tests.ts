import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { RowOf } from '../models/schema.js';
import type { Reach } from '../regex/dialect.js';
import { HOLE } from '../resolve/constants.js';
import type { Resolution } from '../resolve/resolution.js';
import { all, type Knowledge } from './knowledge.js';
import { comparedText } from './prefixes.js';
import { about } from './subjects.js';

/** What it shows that `member` was, or was not, found in `container`. */
export function membership(
  r: Resolution,
  container: number,
  member: number,
  found: boolean,
  isKey: boolean = true,
): Knowledge | undefined {
  const { constants } = r;
  if (container === NONE || member === NONE) return undefined;
  const text = constants.template(member);
  if (!text.includes(HOLE)) return found ? undefined : about(r, container, { is: 'without', text });
  if (found) return about(r, member, { is: 'listed', isKey });
  return all(
    constants.members(container).map((text) => about(r, member, { is: 'different', text })),
  );
}

export function prefix(
  r: Resolution,
  subject: number,
  start: number,
  found: boolean,
): Knowledge | undefined {
  if (!found) return about(r, subject, { is: 'unprefixed', text: r.constants.template(start) });
  return about(r, subject, { is: 'prefixed', text: comparedText(r, start) });
}

function match(
  r: Resolution,
  regex: number,
  subject: number,
  found: boolean,
  reach?: Reach,
): Knowledge | undefined {
  if (regex === NONE) return undefined;
  const pattern = r.constants.regex(regex, reach);
  if (pattern) return about(r, subject, { is: found ? 'matched' : 'unmatched', pattern });
  const isText = r.program.op(r.program.origin(regex)) === Op.String;
  return isText ? membership(r, subject, regex, found) : about(r, subject, { is: 'vetted' });
}

/** What the outcome of a modelled test shows. For a `position`, true means found. */
export function libraryTest(
  r: Resolution,
  call: number,
  { test, kinds }: RowOf<'guard'>,
  outcome: boolean,
): Knowledge | undefined {
  const { program } = r;
  const receiver = program.operand(call, 1);
  const [written = NONE] = program.operands(program.keywords(call));
  const [first = program.operand(written, 1)] = program.arguments(call);
  switch (test) {
    case 'safe':
    case 'safe-unless':
      return outcome === (test === 'safe') ? about(r, first, { is: 'safe', kinds }) : undefined;
    case 'safe-receiver':
      return outcome ? about(r, receiver, { is: 'safe', kinds }) : undefined;
    case 'includes':
    case 'has':
    case 'owns':
    case 'position':
      return first !== NONE && r.constants.regex(first)
        ? match(r, first, receiver, outcome)
        : membership(r, receiver, first, outcome, test === 'owns');
    case 'has-own':
      return membership(r, first, program.argument(call, 1), outcome);
    case 'starts-with':
      return prefix(r, receiver, first, outcome);
    case 'within':
    case 'inside': {
      const path = test === 'within' ? receiver : first;
      return outcome ? about(r, path, { is: 'prefixed', text: `${HOLE}/` }) : undefined;
    }
    case 'has-prefix':
      return prefix(r, first, program.argument(call, 1), outcome);
    case 'absolute':
      return about(r, first, { is: outcome ? 'prefixed' : 'unprefixed', text: '/' });
    case 'own-url':
      return outcome ? about(r, first, { is: 'own-url' }) : undefined;
    case 'tests': {
      const use = r.constants.regexUse(call);
      return match(r, use?.regex ?? receiver, use?.subject ?? first, outcome, use?.reach);
    }
    case 'matches':
      return match(r, first, receiver, outcome);
    default:
      return undefined;
  }
}
