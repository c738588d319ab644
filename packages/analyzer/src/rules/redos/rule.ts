import { groupBy } from '@bug-hunter/contracts/internal';
import { placeOf, type Lead } from '../../evidence/lead.js';
import { asStep } from '../../evidence/trace.js';
import { withReach, type Reach } from '../../regex/dialect.js';
import type { Pattern } from '../../regex/pattern.js';
import type { RuleContext } from '../../rule-context.js';
import { Rank, rankOf } from '../../taint/channels.js';
import { stateOf } from '../../taint/compile.js';
import { STEP_BUDGET, type Search } from '../../taint/search.js';
import type { Flow } from '../../taint/tracer.js';
import type { Rule } from '../rule.js';
import type { Attack } from './attack.js';
import { surviving } from './collapse.js';
import { doubtsOfHarm, isPartOfApplication, lengthPolicy } from './exposure.js';
import { regexesOf } from './regexes.js';
import { isConstant, isCut, usesOf, type Use } from './uses.js';
import { verdictOn } from './verdicts.js';

const MAX_USES = 12;
/** Stands in a request for the attack, which is too long to write out. */
const PLACEHOLDER = 'SLOW_TEXT';
const MATCHED = 'the regular expression runs on it';
const BARRED = 'Is there another attack, which an earlier check of the text lets through?';
const COLLAPSED = 'Is there another attack, which the replacement just before does not shorten?';

export const redos: Rule = {
  id: 'redos',
  title: 'Regular expression that backtracks without bound',
  description:
    'A regular expression can read one text in very many ways, and tries them all before it ' +
    'fails. One crafted string blocks the process for seconds or for good.',
  help:
    'Rewrite the pattern so that no two repeats can match the same text, use string methods ' +
    'instead, or, if the cost is not exponential, reject long input first.',
  severity: 'Medium',
  category: 'security',
  cwe: 'CWE-1333',
  stride: 'DoS',
  limits:
    'The whole text of the pattern must be known. Exponential cost is reported unless the text ' +
    'that is searched is constant. Polynomial cost needs traced input with no limit on its ' +
    'length. In a server or a framework it is only a hypothesis when the input is a parameter, or ' +
    'when the cost is quadratic and the input is no body or message. ' +
    'An earlier check of the content counts only if it is a pattern for the whole text. ' +
    'An attack that must satisfy ' +
    'a lookaround or a backreference may be missed. In Python it reads the `re` module, and skips ' +
    'a pattern with a conditional group, a change of case sensitivity, or a \\N or wide \\U escape.',
  example: {
    buggy: String.raw`export const isName = (text) => /^(\w+\s?)+$/.test(text);`,
    fixed: String.raw`export const isName = (text) => /^\w+(\s\w+)*\s?$/.test(text);`,
  },
  alsoFor: {
    python: {
      help:
        'Rewrite the pattern so that no two repeats can match the same text, make a repeat ' +
        'possessive (Python 3.11), or, if the cost is not exponential, reject long input first.',
      example: {
        file: 'names.py',
        buggy: `import re\n\ndef is_name(text):\n    return re.fullmatch(r'(\\w+\\s?)+', text)`,
        fixed: `import re\n\ndef is_name(text):\n    return re.fullmatch(r'\\w+(\\s\\w+)*\\s?', text)`,
      },
    },
  },
  run: reportRegexes,
};

async function reportRegexes(cx: RuleContext): Promise<void> {
  const { r, locator } = cx;
  const patterns = [...regexesOf(r)].filter(([node]) => cx.inScope(locator.file(node)));
  if (patterns.length === 0) return;
  const uses = usesOf(r, new Set(patterns.map(([node]) => node)));
  const search = cx.search(lengthPolicy(r));
  const leads: (Lead & { group: string })[] = [];
  for (const [node, pattern] of patterns) {
    const open = uses.get(node).filter(({ subject }) => !isConstant(r, subject));
    const byReach: Iterable<[Reach, Use[]]> = uses.has(node)
      ? groupBy(open, ({ reach }) => reach)
      : [['own', []]];
    for (const [reach, alike] of byReach) {
      await cx.pause();
      const attack = verdictOn(withReach(pattern, reach), cx.memo);
      if (attack === 'unknown') {
        cx.giveUp(node, 'the regular expression is too complex to analyse');
      } else if (attack !== 'none') {
        const lead = leadOn(cx, search, { node, pattern, attack, uses: alike });
        if (lead) leads.push({ ...lead, group: groupOf(lead, attack) ?? `${leads.length}` });
      }
    }
  }
  cx.reportGroups(leads);
}

/** One limit on the length of a remote input mends all the quadratic patterns that it reaches. */
function groupOf(
  { tier, questions, trace: [source] }: Lead,
  { degree }: Attack,
): string | undefined {
  return tier === 'traced' && degree === 2 && !questions?.length
    ? JSON.stringify(source?.location)
    : undefined;
}

function leadOn(cx: RuleContext, search: Search, suspect: Suspect): Lead | undefined {
  const { node, attack, uses } = suspect;
  const leads = tracedLeads(cx, search, suspect);
  const lead = leads.find(({ questions }) => !questions?.length);
  const best = lead ?? (attack.degree === Infinity ? undefined : leads[0]);
  const isSteep = attack.degree === Infinity || (attack.degree > 2 && uses.length === 0);
  return best ?? (isSteep ? untracedLead(cx, node, attack, uses[0]) : undefined);
}

interface Suspect {
  node: number;
  pattern: Pattern;
  attack: Attack;
  uses: readonly Use[];
}

/** A lead for each use that input reaches, up to the first that leaves no question. */
function tracedLeads(cx: RuleContext, search: Search, suspect: Suspect): Lead[] {
  const { node, attack } = suspect;
  const uses = suspect.uses.filter(({ subject }) => !isCut(cx.r, subject));
  const leads: Lead[] = [];
  const reaches = `is searched by a regular expression that takes ${cost(attack)} time on it`;
  const doubtsOf = ({ origin }: Flow): string[] =>
    doubtsOfHarm(
      origin,
      attack,
      cx.r.threats.takesAnyText(origin) && !isPartOfApplication(cx.r, origin),
    );
  let isUnfinished = uses.length > MAX_USES;
  for (const { site, subject } of uses.slice(0, MAX_USES)) {
    const { flow: nearest, exhausted } = search.any(subject);
    isUnfinished ||= exhausted;
    if (!nearest) continue;
    // A short input that is nearer, or less guarded, must not stand for a long one.
    const needsLength =
      doubtsOf(nearest).length > 0 ||
      (attack.degree === 2 && rankOf(nearest.origin) === Rank.Remote);
    const flow =
      (needsLength && search.within(STEP_BUDGET, subject, [], 'unbounded').flow) || nearest;
    const isBarred =
      stateOf(lengthPolicy(cx.r), flow.witness).has('shaped') &&
      !cx.search(lengthPolicy(cx.r, attack.pump)).within(STEP_BUDGET, subject).flow;
    const sent = surviving(cx.r, subject, suspect.pattern, attack);
    const words = { reaches, note: MATCHED, payload: PLACEHOLDER };
    const lead = cx.leadOf(flow, site, words);
    const anchor = cx.locator.step('sink', node, explanation(attack));
    const trace = [...lead.trace.map(asStep), anchor];
    const questions = [
      ...(lead.questions ?? []).map((question) =>
        question.replace(PLACEHOLDER, () => payload(cx, attack)),
      ),
      ...doubtsOf(flow),
      ...(isBarred ? [BARRED] : []),
      ...(sent ? [] : [COLLAPSED]),
    ];
    const trigger = `${lead.trigger}, where ${PLACEHOLDER} is ${payload(cx, sent ?? attack)}`;
    const severity = attack.degree === Infinity ? 'High' : 'Medium';
    leads.push({
      ...lead,
      node,
      trace,
      anchor,
      trigger,
      questions,
      severity,
      // One limit on the length of a remote input mends all the polynomial patterns that it reaches.
      ...(attack.degree !== Infinity &&
        rankOf(flow.origin) === Rank.Remote && { cause: placeOf(trace[0]) }),
      checked: checked(attack),
    });
    if (questions.length === 0) return leads;
  }
  if (isUnfinished && attack.degree !== Infinity) {
    cx.giveUp(node, 'not every text that the regular expression runs on was traced');
  }
  return leads;
}

function untracedLead(cx: RuleContext, node: number, attack: Attack, use: Use | undefined): Lead {
  const lead = cx.leadAt(node, explanation(attack), {
    claim: `This regular expression takes ${cost(attack)} time on a crafted text.`,
    trigger: `Have it search ${payload(cx, attack)}.`,
  });
  const before = use ? [cx.locator.step('step', use.site, 'the regular expression runs here')] : [];
  return {
    ...lead,
    trace: [...before, ...lead.trace],
    checked: checked(attack),
    questions: attack.degree === Infinity ? [] : ['Does it run on long text from an attacker?'],
  };
}

function cost({ degree }: Attack): string {
  return degree === Infinity ? 'exponential' : degree === 2 ? 'quadratic' : 'at least cubic';
}

/** The attack as an expression, long enough to take seconds. */
function payload({ r }: RuleContext, { prefix, pump, suffix, degree }: Attack): string {
  const repeats = degree === Infinity ? 40 : degree === 2 ? 100_000 : 5000;
  const [head, body = '', tail] = [prefix, pump, suffix].map((text) => JSON.stringify(text));
  return [prefix && head, r.dialect.repeat(body, repeats), suffix && tail]
    .filter(Boolean)
    .join(' + ');
}

function explanation(attack: Attack): string {
  return `it backtracks over repeats of ${JSON.stringify(attack.pump)} in ${cost(attack)} time`;
}

function checked(attack: Attack): string[] {
  return [`a backtracking matcher's steps on the trigger show ${cost(attack)} growth`];
}
