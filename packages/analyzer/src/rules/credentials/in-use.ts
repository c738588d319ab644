import { Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../../resolve/resolution.js';
import type { RuleContext } from '../../rule-context.js';
import { isForDevelopers } from '../shared/deployment.js';
import { sinksOf, valuesAt } from '../shared/sinks.js';
import {
  PLACEHOLDER,
  SIGNS,
  STOCK_PASSWORD,
  namedSecrets,
  textsAt,
  type Credential,
} from './named-secrets.js';
import { signingKeys } from './signing-keys.js';

const CHARSET = /^(?:utf[-_]?\d+\w*|ascii|latin[-_]?1|iso-8859-\d+)$/i;

function givenToLibraries(r: Resolution): Credential[] {
  const { program } = r;
  const unwrap = (node: number): number[] =>
    program.isCall(node) && /^(?:from|encode)$/.test(program.spelling(node))
      ? [...program.candidates(program.argument(node, 0)), ...textsAt(r, node)].filter(
          (text) => !CHARSET.test(program.text(text)),
        )
      : [node];
  return sinksOf(r, 'credential').flatMap((sink) => {
    if (sink.row.variety === 'signing-key') return [];
    const values = valuesAt(r, sink).flatMap(unwrap);
    const isPassword = sink.row.variety === 'password';
    const fallbacks = isPassword ? [] : values.flatMap((node) => textsAt(r, node));
    return [...new Set([...values, ...fallbacks])]
      .filter((node) => program.op(node) === Op.String && !PLACEHOLDER.test(program.text(node)))
      .map((node) => ({
        node,
        site: sink.site,
        what: isPassword ? 'A password' : SIGNS,
        isLocal: isPassword && (values.length > 1 || STOCK_PASSWORD.test(program.text(node))),
      }));
  });
}

/** The strings that libraries take as secrets, as arguments or by their names. */
export function inUse(cx: RuleContext): Credential[] {
  const given = [...givenToLibraries(cx.r), ...signingKeys(cx)];
  if (!cx.r.language.namesSecrets) return given;
  const named = namedSecrets(cx);
  const local = new Set(named.filter(({ isLocal }) => isLocal).map(({ node }) => node));
  const all = [...given, ...named].map((one) => ({
    ...one,
    isLocal: one.isLocal === true || local.has(one.node) || isForDevelopers(cx, one.node),
  }));
  // A secret that is repeated in a file is one secret, and a list of accounts is one fault.
  const groups = new Map<string, string>();
  return all
    .sort((a, b) => a.node - b.node)
    .map((one) => {
      const text = `${cx.locator.file(one.node)}:${cx.r.program.name(one.node)}`;
      const own = one.what === 'A password' ? `in ${cx.locator.symbol(one.node)}` : text;
      const group = groups.get(text) ?? own;
      groups.set(text, group);
      return { ...one, group };
    });
}
