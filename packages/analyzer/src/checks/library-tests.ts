import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { RowOf } from '../models/schema.js';
import type { Reach, RegexUse } from '../regex/dialect.js';
import { foreignMatch } from '../regex/examples.js';
import type { Pattern } from '../regex/pattern.js';
import { nodesIn } from '../program/structure.js';
import { HOLE } from '../resolve/constants.js';
import type { Resolution } from '../resolve/resolution.js';
import { elementsOf } from './cleaned-texts.js';
import { all, any, rewrite, type Knowledge } from './knowledge.js';
import { isWorkedOn, needlesOf } from './needles.js';
import { comparedText, isOrigin } from './prefixes.js';
import { about } from './subjects.js';

const OF_LISTS = /^(?:includes|indexOf|lastIndexOf|length|slice|concat|toString)$/;

/** What it shows that `member` was, or was not, found in `container`. */
export function membership(
  r: Resolution,
  container: number,
  member: number,
  found: boolean,
  isKey: boolean = true,
): Knowledge | undefined {
  const { program, constants } = r;
  if (container === NONE || member === NONE) return undefined;
  const list = program.origin(container);
  if (found && program.is(list, Op.Member, 'parents'))
    return about(r, program.operand(list, 0), { is: 'prefixed', text: `${HOLE}/` });
  const text = program.spelling(member) === 'pardir' ? '..' : constants.template(member);
  if (!text.includes(HOLE))
    return about(r, container, { is: found ? 'containing' : 'without', text });
  const texts = needlesOf(r, member).map((at) => constants.template(at));
  if (found) {
    const listed = about(r, member, { is: 'listed', isKey, container });
    return all([
      constants.members(container).includes('')
        ? any([listed, about(r, member, { is: 'equal', text: '' })])
        : listed,
      any(texts.map((text) => about(r, container, { is: 'containing', text }))),
    ]);
  }
  // A test of each element of a list stands for the whole list.
  if (texts.every((one) => !one.includes(HOLE)))
    return all(texts.map((text) => about(r, container, { is: 'without', text })));
  const members = r.language.hasRunes ? elementsOf(r, container) : constants.members(container);
  return all(members.map((text) => about(r, member, { is: 'different', text })));
}

export function prefix(
  r: Resolution,
  subject: number,
  start: number,
  found: boolean,
): Knowledge | undefined {
  const each = (at: number): Knowledge | undefined =>
    about(
      r,
      subject,
      found
        ? { is: 'prefixed', against: at, text: comparedText(r, at), isOrigin: isOrigin(r, at) }
        : { is: 'unprefixed', text: r.constants.template(at) },
    );
  // Python's `startswith` takes a tuple.
  const made = r.constants.definition(start);
  if (r.program.op(made) === Op.Array)
    return (found ? any : all)(r.program.operands(made).map(each));
  return found ? any(needlesOf(r, start).map(each)) : each(start);
}

/** `name.endsWith(end)`. An end that the code has prepared may start with a dot, and is not read. */
export function suffix(
  r: Resolution,
  call: number,
  outcome: boolean | undefined,
): Knowledge | undefined {
  const { program } = r;
  if (outcome === undefined || !/^ends[wW]ith$/.test(program.spelling(call))) return undefined;
  return ending(r, program.operand(call, 1), program.argument(call, 0), outcome);
}

function ending(
  r: Resolution,
  subject: number,
  end: number,
  outcome: boolean,
): Knowledge | undefined {
  const { program, constants } = r;
  if (!outcome) return about(r, subject, { is: 'unsuffixed', text: constants.template(end) });
  const each = (at: number): Knowledge | undefined => {
    const text = constants.template(at);
    if (text.startsWith(HOLE) && (isWorkedOn(r, at) || /suffix/i.test(program.spelling(at))))
      return undefined;
    return about(r, subject, { is: 'suffixed', text });
  };
  const made = constants.definition(end);
  return any(
    (program.op(made) === Op.Array ? program.operands(made) : needlesOf(r, end)).map(each),
  );
}

/** `site` is the call, where that makes a pattern of a text. */
function match(
  r: Resolution,
  { regex, subject, reach }: Pick<RegexUse, 'regex' | 'subject'> & { reach?: Reach },
  found: boolean,
  site: number = NONE,
): Knowledge | undefined {
  if (regex === NONE) return undefined;
  const patterns = needlesOf(r, regex).map(
    (at) => r.constants.regex(at, reach) ?? r.constants.regexAt(site, at, reach),
  );
  const each = (pattern: Pattern): Knowledge | undefined =>
    found
      ? about(r, subject, { is: 'matched', pattern, foreign: foreignMatch(r.patterns, pattern) })
      : about(r, subject, { is: 'unmatched', pattern });
  if (patterns.every((one) => one !== undefined)) return (found ? any : all)(patterns.map(each));
  const isText = r.program.op(r.program.origin(regex)) === Op.String;
  return isText ? membership(r, subject, regex, found) : about(r, subject, { is: 'vetted' });
}

/** Whether a value is a field of a query or a body as it was parsed, and nothing asks for its type. */
function mayBeList(
  { program, pointsTo, api, places, language }: Resolution,
  value: number,
): boolean {
  const field = program.origin(value);
  const isParsed = (token: number): boolean => {
    const { record, flat, channel } = (token < 0 && api.node(token).source) || {};
    return record === true && !flat && (channel === 'query' || channel === 'body');
  };
  if (program.op(field) !== Op.Member || !language.parsesLists) return false;
  if (!pointsTo.tokens(program.operand(field, 0)).some(isParsed)) return false;
  // A list has few of the methods of a text, and a call of another one ends the request.
  const asks = (node: number): boolean => {
    if (program.is(node, Op.Call, 'isArray'))
      return places.of(program.argument(node, 0)) === places.of(field);
    const isAsking =
      program.op(node) === Op.Member
        ? !OF_LISTS.test(program.text(node))
        : program.is(node, Op.Operator, 'typeof');
    return isAsking && places.of(program.operand(node, 0)) === places.of(field);
  };
  return !nodesIn(program, program.owner(value)).some(asks);
}

/** The `text` of `Number(text)`, which gives a number only for a text that is one, unlike `parseInt`. */
function unconverted({ program }: Resolution, value: number): number {
  const made = program.origin(value);
  const isConverted = program.is(made, Op.Call, 'Number');
  return isConverted ? program.argument(made, 0) : value;
}

/** `Number.isNaN` is false for every text, so it tests only one that has been converted. */
export function numeric(
  r: Resolution,
  call: number,
  outcome: boolean | undefined,
): Knowledge | undefined {
  if (outcome !== false || r.program.spelling(call) !== 'isNaN') return undefined;
  const value = r.program.argument(call, 0);
  const text = unconverted(r, value);
  return text === value ? undefined : about(r, text, { is: 'safe' });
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
      return outcome === (test === 'safe')
        ? about(r, unconverted(r, first), { is: 'safe', kinds })
        : undefined;
    case 'safe-receiver':
      return outcome ? about(r, receiver, { is: 'safe', kinds }) : undefined;
    case 'includes':
    case 'has':
    case 'owns':
    case 'position': {
      if (first !== NONE && r.constants.regex(first))
        return match(r, { regex: first, subject: receiver }, outcome);
      const shown = membership(r, receiver, first, outcome, test === 'owns');
      if (outcome || !mayBeList(r, receiver)) return shown;
      return rewrite(shown, (place, check) => ({ place, check: { ...check, mayBeList: true } }));
    }
    case 'has-own':
      return membership(r, first, program.argument(call, 1), outcome);
    case 'starts-with':
      return prefix(r, receiver, first, outcome);
    case 'ends-with':
      return ending(r, receiver, first, outcome);
    case 'includes-any': {
      const marks = r.constants.text(first);
      if (outcome || marks === undefined) return undefined;
      return all([...new Set(marks)].map((text) => about(r, receiver, { is: 'without', text })));
    }
    case 'equals': {
      const is = outcome ? 'equal' : 'different';
      const side = (subject: number, other: number): Knowledge | undefined =>
        about(r, subject, { is, text: r.constants.template(other), against: other });
      return all([side(receiver, first), side(first, receiver)]);
    }
    case 'within':
    case 'inside': {
      const path = test === 'within' ? receiver : first;
      return outcome ? about(r, path, { is: 'prefixed', text: `${HOLE}/` }) : undefined;
    }
    case 'has-prefix':
      return prefix(r, first, program.argument(call, 1), outcome);
    case 'absolute':
      return about(r, first === NONE ? receiver : first, {
        is: outcome ? 'prefixed' : 'unprefixed',
        text: '/',
      });
    case 'has-scheme':
      return about(r, receiver, { is: outcome ? 'different' : 'equal', text: '' }, ['.scheme']);
    case 'own-url':
      return outcome ? about(r, first, { is: 'own-url' }) : undefined;
    case 'vets':
      return outcome ? about(r, first, { is: 'vetted', kinds }) : undefined;
    case 'tests': {
      const use = r.constants.regexUse(call);
      return match(r, use ?? { regex: receiver, subject: first }, outcome, call);
    }
    case 'matches':
      return match(r, { regex: first, subject: receiver }, outcome);
    default:
      return undefined;
  }
}
