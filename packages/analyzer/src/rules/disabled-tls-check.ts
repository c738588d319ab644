import { NONE, Op } from '@bug-hunter/code-index/internal';
import { nodesIn, conditionsOf } from '../program/structure.js';
import type { RuleContext } from '../rule-context.js';
import type { Rule } from './rule.js';
import { goExample } from './shared/go-example.js';
import { isForDevelopers, isForTests } from './shared/deployment.js';
import { skippedChecks, type Skip } from './shared/peer-checks.js';
import { givenAs } from './shared/sinks.js';

/** Each setting, with the value that switches the check off. */
const SETTINGS: ReadonlyMap<string, string> = new Map([
  ['rejectUnauthorized', 'false'],
  ['strictSSL', 'false'],
  ['NODE_TLS_REJECT_UNAUTHORIZED', '0'],
]);
const CHOICE =
  /secure|ssl|tls|cert|verif|reject|strict|unsafe|self.?signed|trust|allow|skip|ignore|dev|test|debug|local|env|opt|conf|argv|flag/i;
const DELIBERATE =
  /insecure|unsafe|self.?signed|no.?verify|(?:disable|skip|ignore).*(?:ssl|tls|cert)/i;
const OWN_CHECK = /^(?:authorized|authorizationError|getPeerCertificate|requestCert)$/;
const READS_CERTIFICATE = /^(?:getpeercert|get_peer_certificate)$/;
const HEALTH_CHECK = /(?:^|\/)(?:health[-_]?(?:check|z)?|readyz|livez)(?:\.\w+)?$/i;

/** Whether a setting of the user's, or the caller's choice of function, leads here. */
function isChosen({ r: { program }, locator }: RuleContext, node: number): boolean {
  for (let at = node; at !== NONE; at = program.owner(at)) {
    if (DELIBERATE.test(program.text(at))) return true;
  }
  return conditionsOf(program, node).some((test) => CHOICE.test(locator.quote(test)));
}

/** A server's options, a connection to this machine, or a file that reads the certificate itself. */
function isHarmless({ r: { program, constants } }: RuleContext, node: number): boolean {
  const options = program.origin(program.operand(node, 0));
  const hosts = ['host', 'hostname'].flatMap((name) => constants.field(options, name));
  if (hosts.some((host) => /^(?:localhost|127\.|::1)/.test(constants.text(host) ?? '')))
    return true;
  for (const at of nodesIn(program, program.moduleOf(node).base)) {
    const op = program.op(at);
    if ((op === Op.Member || op === Op.Define) && OWN_CHECK.test(program.text(at))) return true;
    if (op === Op.Read && program.origin(at) === options && DELIBERATE.test(program.text(at)))
      return true;
    const isServer = op === Op.Call && /^create(?:Secure)?Server$/.test(program.spelling(at));
    if (isServer && program.origin(program.argument(at, 0)) === options) return true;
  }
  return false;
}

/** The places where a library is told, in a way that its model names, not to check. */
function switchedOff(cx: RuleContext): number[] {
  const { r } = cx;
  const { program, constants } = r;
  const isLocal = (site: number): boolean =>
    /^https:\/\/(?:localhost|127\.|\[::1)/.test(constants.template(program.argument(site, 0)));
  const given = givenAs(r, 'tls-check')
    .filter(({ node }) => /^(?:false|CERT_NONE)$/.test(program.text(program.origin(node))))
    .filter(({ site }) => !isLocal(site))
    .map(({ node }) => node);
  const contexts = [
    ...program.nodes(Op.Call).map((call) => program.operand(call, 0)),
    ...program.nodes(Op.Store).map((store) => program.operand(store, 1)),
  ].filter((node) => r.isA(node, 'UnverifiedTls'));
  return [...given, ...contexts].filter(
    (node) => !isChosen(cx, node) && !isForDevelopers(cx, node),
  );
}

/** Whether the connection is made only to see a certificate, or that a server is up. */
function isProbe({ r: { program }, locator }: RuleContext, node: number): boolean {
  if (HEALTH_CHECK.test(locator.file(node))) return true;
  const own = nodesIn(program, program.owner(node));
  const isIn = (at: number, outer: number): boolean =>
    program.start(outer) <= program.start(at) && program.end(at) <= program.end(outer);
  const call = own.find((at) => program.isCall(at) && isIn(node, at)) ?? node;
  return own.some((at) => {
    const text = program.owner(at) === program.owner(node) ? program.text(at) : '';
    const isAsked = text.includes('/') && isIn(at, call) && HEALTH_CHECK.test(text);
    return isAsked || READS_CERTIFICATE.test(text);
  });
}

function report(cx: RuleContext, node: number, claim: string, skip?: Skip): void {
  const { proof = 'certificate', isIdle = false } = skip ?? {};
  const forged = proof === 'certificate' ? 'a self-signed certificate' : 'a key of its own';
  cx.reportAt(node, `any ${proof} is accepted from here on`, {
    claim,
    trigger: `A machine on the network path answers with ${forged}`,
    questions:
      isIdle || isForTests(cx, node) || isProbe(cx, node)
        ? ['Does this connection carry anything of value?']
        : [],
  });
}

export const disabledTlsCheck: Rule = {
  id: 'disabled-tls-check',
  title: 'Disabled TLS certificate check',
  description:
    'A client accepts any certificate, so whoever sits on the network between it and the server ' +
    'can read and change the traffic.',
  help: 'Leave the check on. For a private authority, pass its certificate as the ca option.',
  severity: 'Medium',
  category: 'security',
  cwe: 'CWE-295',
  stride: 'InfoDisclosure',
  harmsDevelopers: true,
  limits:
    'It is silent under a condition that reads like an option or an environment, and in a file that inspects the certificate itself. A health check is a hypothesis. In Go it also reads the host key check of SSH.',
  example: {
    buggy: `import https from 'node:https';

export const agent = new https.Agent({ rejectUnauthorized: false });`,
    fixed: `import https from 'node:https';

export const agent = new https.Agent({ ca: process.env.COMPANY_CA });`,
  },
  alsoFor: {
    go: {
      help: 'Leave the check on. For a private authority, add its certificate to RootCAs. For SSH, take the HostKeyCallback from knownhosts.New.',
      example: goExample(
        ['crypto/tls'],
        'tls.Dial("tcp", "bank.example.com:443", &tls.Config{InsecureSkipVerify: true})',
        'tls.Dial("tcp", "bank.example.com:443", &tls.Config{RootCAs: companyRoots})',
      ),
    },
    python: {
      help: "Leave the check on. For a private authority, pass its certificate's path as verify.",
      example: {
        file: 'rates.py',
        buggy: `import requests

rates = requests.get('https://bank.example.com/rates', verify=False)`,
        fixed: `import requests

rates = requests.get('https://bank.example.com/rates', verify='company-ca.pem')`,
      },
    },
  },
  run(cx) {
    for (const node of switchedOff(cx))
      report(cx, node, "The server's certificate is not checked.");
    for (const skip of skippedChecks(cx))
      report(cx, skip.node, `The server's ${skip.proof} is not checked.`, skip);
    const { program } = cx.r;
    for (const node of program.nodes(Op.Store, Op.Define)) {
      const name = program.text(node);
      const off = SETTINGS.get(name);
      // A field that holds the value may be a default that the user can change.
      const value = off === undefined ? NONE : program.origin(program.operand(node, 1));
      if (value === NONE || program.text(value) !== off) continue;
      if (isChosen(cx, node) || isHarmless(cx, node)) continue;
      report(cx, node, `${name} is set to ${off}, so the server's certificate is not checked.`);
    }
  },
};
