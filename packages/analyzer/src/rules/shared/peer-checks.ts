import { NONE, Op } from '@bug-hunter/code-index/internal';
import { groupBy } from '@bug-hunter/contracts/internal';
import { conditionsOf, nodesIn } from '../../program/structure.js';
import { wordsOf } from '../../program/words.js';
import type { Sink } from '../../resolve/library-uses.js';
import type { Resolution } from '../../resolve/resolution.js';
import type { RuleContext } from '../../rule-context.js';
import { isForDevelopers } from './deployment.js';
import { givenAs } from './sinks.js';

/** A test of whether to use TLS at all is no choice to leave it unchecked. */
const CHOICE =
  /secure|verif|(?:tls|ssl) valid|validate (?:tls|ssl)|strict|unsafe|self ?signed|trust|allow|skip|ignore|\b(?:ca|certs?|mode|pin\w*|known|fingerprint)\b/;
const DELIBERATE =
  /insecure|unsafe|self ?signed|\b(?:no|skip|without|ignore|disable)\b.*(?:verif|ssl|tls|cert)/;
const OWN_CHECK =
  /^(?:Verify(?:PeerCertificate|Connection)|PeerCertificates|FixedHostKey|.*\/knownhosts)$/;
const SERVES = /^(?:ClientAuth|GetCertificate|(?:ListenAnd)?ServeTLS|Listen|NewListener)$/;
const PROBES = /\b(?:ping|probe|health\w*|reachable|alive|detect|sniff|scan\w*)\b/;
const OWN_MACHINE = /localhost|127\.0\.0\.1|^[lL]ocal[A-Z]\w*(?:URL|Url|Addr)$/;

const MAX_IN_FUNCTION = 20;

export interface Skip {
  node: number;
  /** What goes unchecked. */
  proof: 'certificate' | 'host key';
  /** The connection may carry nothing, or never leave the machine. */
  isIdle: boolean;
}

/** A callback that does nothing but give no error. */
function acceptsAll({ program, constants }: Resolution, value: number): boolean {
  const made = constants.definition(value);
  if (program.isCall(made)) return program.spelling(made) === 'InsecureIgnoreHostKey';
  if (program.op(made) !== Op.Function) return false;
  return (
    program.returns(made).every((result) => program.is(result, Op.Literal, 'null')) &&
    !nodesIn(program, made).some((at) => program.isCall(at) || program.op(at) === Op.Store)
  );
}

function isChosen(cx: RuleContext, node: number, depth: number = 0): boolean {
  const { program, calls } = cx.r;
  const fn = program.owner(node);
  const tests = conditionsOf(program, node).map((test) =>
    wordsOf(cx.locator.quote(test).replaceAll('.', ' ')),
  );
  if (tests.some((test) => CHOICE.test(test))) return true;
  const names = [fn, program.owner(fn)].map((at) => wordsOf(program.text(at)));
  if (names.some((name) => DELIBERATE.test(name)) || isForDevelopers(cx, node)) return true;
  const callers = depth === 0 ? calls.callers.get(fn) : [];
  return callers.length > 0 && callers.every(({ site }) => isChosen(cx, site, 1));
}

/** The variables and fields that are given an expression with the node in it. */
function holdersOf({ program }: Resolution, node: number, nodes: readonly number[]): number[] {
  const surrounds = (value: number): boolean =>
    program.start(value) <= program.start(node) && program.end(node) <= program.end(value);
  return nodes.filter((at) => {
    const op = program.op(at);
    const value = op === Op.Read ? program.operand(at, 0) : op === Op.Store ? at : NONE;
    return value !== NONE && value !== node && surrounds(value) && program.operand(at, 1) !== node;
  });
}

/** The fields of a client's settings that always make it accept any peer. */
export function skippedChecks(cx: RuleContext): Skip[] {
  const { r } = cx;
  const { program } = r;
  const isOn = ({ node }: Sink): boolean => {
    const value = program.origin(node);
    // A variable of a package is set by flags, and a constant is a switch for whoever builds it.
    return program.is(value, Op.Literal, 'true') && program.owner(value) === program.owner(node);
  };
  const kinds = [
    { proof: 'certificate', all: givenAs(r, 'tls-skip'), skips: isOn },
    {
      proof: 'host key',
      all: givenAs(r, 'host-key-check'),
      skips: ({ node }: Sink) => acceptsAll(r, node),
    },
  ] as const;
  return kinds.flatMap(({ proof, all, skips }) => {
    const deciding = new Set(
      all.filter((one) => !skips(one)).map(({ node }) => program.owner(node)),
    );
    return [...groupBy(all.filter(skips), ({ node }) => program.owner(node))].flatMap(
      ([fn, own]) => {
        const nodes = nodesIn(program, fn);
        const has = (words: RegExp): boolean => nodes.some((at) => words.test(program.text(at)));
        if (deciding.has(fn) || has(OWN_CHECK) || has(SERVES)) return [];
        const results = program.returns(fn).map((at) => program.text(at));
        const isIdle =
          PROBES.test(wordsOf(program.text(fn))) ||
          has(OWN_MACHINE) ||
          results.some((text) => text === 'true' || text === 'false');
        const isNamed = (node: number): boolean =>
          holdersOf(r, node, nodes).some((at) => DELIBERATE.test(wordsOf(program.text(at))));
        return own
          .slice(0, MAX_IN_FUNCTION)
          .filter(({ node }) => !isChosen(cx, node) && !isNamed(node))
          .map(({ node }) => ({ node, proof, isIdle }));
      },
    );
  });
}
