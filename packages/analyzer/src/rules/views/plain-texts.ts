import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Hunt } from '../../hunt.js';
import type { Resolution } from '../../resolve/resolution.js';
import type { Fact } from '../../taint/facts.js';
import type { Origin } from '../../taint/policy.js';
import type { FlowRule } from '../flow-rule.js';
import { sinksOf } from '../shared/sinks.js';

/** It counts at any sink of HTML. */
const MARKED_UP = { type: 'source', route: '', channel: 'authored' } as const;
/** Like the text of an element, it counts only where markup is built around it. */
const FIELD = { type: 'source', route: '', channel: 'shown' } as const;
const ESCAPES = /^(?:esc|escape|(?:esc|escape|encode)_?html|html_?(?:escape|encode)|sanitize)$/i;
const BUDGET = 400;
const MAX_CHAIN = 30;
/** A field with such a name holds what somebody has typed. */
const TYPED =
  /^(?:name|title|description|comment|subject|caption|(?:user|display|full|first|last|nick|file|original)_?name)$/i;

/** Whether the text goes through a `replace` that puts tags around a part of it. */
function isMarkedUp({ program, uses, constants, calls }: Resolution, text: number): boolean {
  const values = new Set([text]);
  for (const value of values) {
    for (const user of value === NONE || values.size > MAX_CHAIN ? [] : uses.of(value)) {
      if (program.op(user) === Op.Read) values.add(user);
      const position = program.isCall(user) ? program.arguments(user).indexOf(value) : NONE;
      for (const { fn } of position < 0 ? [] : calls.targets.get(user))
        values.add(program.argument(fn, position));
      if (!/^replace(?:All)?$/.test(program.spelling(user)) || program.operand(user, 1) !== value)
        continue;
      const made = program.origin(program.argument(user, 1));
      const [result = made] = program.returns(made);
      if (/<[a-z][^]*(?:\$[\d&]|\0)/.test(constants.template(result))) return true;
      values.add(user);
    }
  }
  return false;
}

function plainTextAt(r: Resolution, { node, path }: Fact): Origin | undefined {
  const { program, pointsTo } = r;
  if (path.length > 0 || program.op(node) !== Op.Member) return undefined;
  if (pointsTo.tokens(program.operand(node, 0)).some((token) => token >= 0)) return undefined;
  if (isMarkedUp(r, node)) return { node, row: MARKED_UP, fields: [] };
  return TYPED.test(program.text(node)) ? { node, row: FIELD, fields: [] } : undefined;
}

/** The files that escape some of their values, and so do not count on a server to do it. */
function escapingFiles({ program }: Resolution): Set<number> {
  const calls = program.nodes(Op.Call).filter((call) => ESCAPES.test(program.spelling(call)));
  return new Set(calls.map((call) => program.moduleOf(call).base));
}

/**
 * Finds plain text in HTML where its way into the page is not seen. It is a field of an object that the
 * program does not make, and is named like `title`, or is given tags by a renderer or a highlighter.
 */
export async function huntPlainTexts(hunt: Hunt, rule: FlowRule): Promise<void> {
  const { r, locator } = hunt;
  const {
    policy,
    reaches,
    sinkNote: note,
    payloads: [payload = ''],
  } = rule;
  const search = hunt.search({
    ...policy,
    sourceAt: (fact) => plainTextAt(r, fact),
    fromRemote: (state, origin) =>
      origin.row === MARKED_UP || origin.row === FIELD
        ? (policy.fromRemote?.(state, origin) ?? 0)
        : 0,
    fromLibrary: () => false,
  });
  let escaping: ReadonlySet<number> | undefined;
  for (const sink of sinksOf(r, 'html')) {
    const { node, steps, row } = sink;
    if (row.variety !== undefined && row.variety !== 'raw') continue;
    await hunt.pause();
    const { flow } = search.within(BUDGET, node, steps, row.variety);
    if (!flow) continue;
    const lead = hunt.leadOf(flow, node, { reaches, note, payload });
    const name = r.program.text(flow.origin.node);
    const start = locator.step(
      'source',
      flow.origin.node,
      'this is plain text, from a source that was not traced',
    );
    const isLeftToPage =
      flow.origin.row === MARKED_UP ||
      (escaping ??= escapingFiles(r)).has(r.program.moduleOf(flow.origin.node).base);
    hunt.report(rule, {
      node,
      questions: isLeftToPage
        ? lead.questions
        : [`Can an attacker choose ${name}, and does no server escape it?`],
      claim: `The field ${name} ${reaches}, with no escape.`,
      trigger: `Data whose ${name} is ${payload}`,
      trace: [start, ...lead.trace.slice(1)],
      tier: 'structural',
      // A file that does so mostly lacks an escape throughout.
      cause: locator.file(node),
    });
  }
}
