import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Hunt, Lead } from '../../hunt.js';
import type { Program } from '../../program/program.js';
import { Step } from '../../program/steps.js';
import type { Resolution } from '../../resolve/resolution.js';
import type { Policy } from '../../taint/policy.js';

const MAX_NODES = 100;
/** Calls whose result still shows what they were given. */
const KEEPS_TEXT =
  /^(?:encode|decode|str|bytes|String|toString|from|strip|trim|lower|upper|format|join|split|dumps|stringify|force_bytes|dict)$/;
const PASSWORD = /(?:^| )(?:password|passwd|pass|pwd|pw|passphrase)(?: (?:\d|bytes|text|plain))?$/;
const NOT_THE_TEXT =
  /^(?:has|is|use|show|hashed|hash|encrypted|masked|first|second|render|num)\b|hash|crypt/;

/** `resetToken` and `RESET_TOKEN` are both "reset token". */
export function wordsOf(name: string): string {
  const own = name.slice(name.lastIndexOf('.') + 1);
  return own
    .replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[a-z])(?=\d$)|[_-]+/g, ' ')
    .toLowerCase()
    .trim();
}

export function namesPassword(name: string): boolean {
  const words = wordsOf(name);
  return PASSWORD.test(words) && !NOT_THE_TEXT.test(words);
}

/** The variable or field that a node reads: `b` for `b`, `a.b` and `a.get('b')`. */
export function nameOf(program: Program, node: number): string {
  const op = program.op(node);
  if (op === Op.Read || op === Op.Member || op === Op.Parameter) return program.text(node);
  const isLookup = op === Op.Call && /^get(?:_argument)?$/.test(program.spelling(node));
  const key = isLookup ? program.origin(program.argument(node, 0)) : NONE;
  return program.op(key) === Op.String ? program.text(key) : '';
}

/** A value, and all that shows in it: the parts of a text and the contents of a literal. */
export function ingredientsOf({ program, edges }: Resolution, value: number): number[] {
  const seen = new Set([value]);
  for (const node of seen) {
    if (seen.size > MAX_NODES) break;
    const op = program.op(node);
    let next = program.choices(node) ?? [];
    if (op === Op.Concat || op === Op.Array || op === Op.Spread) next = program.operands(node);
    else if (op === Op.Object)
      next = (edges.atPlace(node)?.visibleTo(Step.Element) ?? []).map(({ from }) => from);
    else if (op === Op.Call && KEEPS_TEXT.test(program.spelling(node)))
      next = program.operands(node, 1);
    for (const at of next) if (at !== NONE) seen.add(at);
  }
  return [...seen];
}

export function passwordIn(r: Resolution, value: number): number | undefined {
  return ingredientsOf(r, value).find((node) => namesPassword(nameOf(r.program, node)));
}

/** The nodes of a function, those of the functions inside it included. */
export function nodesIn(program: Program, fn: number): number[] {
  const nodes: number[] = [];
  for (let at = fn + 1; at < program.size && program.owner(at) !== NONE; at++) {
    if (program.isInside(at, fn)) nodes.push(at);
    else if (program.start(at) >= program.end(fn)) break;
  }
  return nodes;
}

/** Each `a == b` and `a != b`, once from either side. */
export function comparisons(program: Program): { node: number; one: number; other: number }[] {
  return program
    .nodes(Op.Operator)
    .filter((node) => /^[!=]=$/.test(program.text(node)))
    .flatMap((node) => {
      const [left = NONE, right = NONE] = program.operands(node);
      return [
        { node, one: left, other: right },
        { node, one: right, other: left },
      ];
    });
}

/** Remote text as it was sent: neither hashed nor checked against a signature. */
export const AS_SENT: Policy = {
  kind: 'setting',
  vectors: [{ samples: ['a'], live: /a/, needs: 'a' }],
  cleaners: /hash|crypt|digest|verif|sign|mask|redact/i,
  initial: () => 1,
  concat: (state) => state,
  // A password that has passed a check, such as against its repetition, is the same password.
  check: (state) => state,
};

/** Tells how a request's text gets to `value` unchanged, if it surely does. */
export function sentTo(
  hunt: Hunt,
  value: number,
  site: number,
  words: { reaches: string; note: string; payload: string },
): Lead | undefined {
  const { flow } = hunt.search(AS_SENT).certain(value);
  return flow && hunt.leadOf(flow, site, words);
}
