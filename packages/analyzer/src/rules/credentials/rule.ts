import { Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../../resolve/resolution.js';
import type { Rule } from '../rule.js';
import { goExample } from '../shared/go-example.js';
import { isForTests } from '../shared/deployment.js';
import { ClientKeys } from './client-keys.js';
import { Evidence } from './evidence.js';
import { inUse } from './in-use.js';
import { PLACEHOLDER, SIGNS, STOCK_PASSWORD, type Credential } from './named-secrets.js';

/** Group 1 is the secret part. `maskSecrets` knows each of these shapes. */
const FORMATS: readonly (readonly [string, RegExp])[] = [
  ['An AWS access key', /\bAKIA([A-Z2-7]{16})\b/],
  ['A GitHub token', /\b(?:gh[pousr]_|github_pat_)(\w{36,})/],
  ['A GitLab token', /\bglpat-([\w-]{20,})/],
  ['An npm token', /\bnpm_([A-Za-z0-9]{36})\b/],
  ['A Slack token', /\bxox[bpr]-(\d{8,14}-[\w-]{20,})/],
  ['A Stripe key', /\b[sr]k_live_(\w{20,})/],
  ["A model provider's key", /(?<![\w-])sk-(?:ant|proj)-((?=[\w-]{0,50}\d)[\w-]{40,})/],
  ['A private key', /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----\s+([\w+/=]{60,})/],
  [
    'The password of a database',
    /^(?:postgres(?:ql)?|mysql|mongodb(?:\+srv)?|rediss?|amqps?):\/\/[\w.%-]{0,100}:([^\s@/'"`]{6,200})@(?!127\.|[\w.-]{0,99}example)[\w-]+\./,
  ],
];

function inKnownFormats({ program }: Resolution): Credential[] {
  const found: Credential[] = [];
  for (const node of program.nodes(Op.String)) {
    const text = program.text(node);
    if (text.length < 20) continue;
    for (const [what, format] of FORMATS) {
      const secret = format.exec(text)?.[1];
      if (secret && !PLACEHOLDER.test(secret) && !STOCK_PASSWORD.test(secret))
        found.push({ node, what });
    }
  }
  return found;
}

export const hardCodedCredential: Rule = {
  id: 'hard-coded-credential',
  title: 'Hard-coded credential',
  description:
    'A key, token or password is written in the source, so whoever can read the code, its history ' +
    'or a build of it can use it. Reports show it as asterisks.',
  help: 'Replace the credential, since it stays in the history, and read the new one from the environment or a secret store.',
  severity: 'High',
  category: 'security',
  cwe: 'CWE-798',
  stride: 'Spoofing',
  needsNoRun: true,
  harmsDevelopers: true,
  limits:
    'It reads strings in code, not `.env` or JSON files or the history, and never tries a credential. Placeholders, stock passwords and a fallback for a database password are left out, and in Python so are settings for development or that production overrides. A value that has only its name to show for it is a hypothesis. So is a password that is a plain word, unless it is an administrator’s, and the key that an open-source program sends to another service. A pattern, a mask or the key of a mapping is none. In Go it reads the keys that sign tokens and cookies, and credentials of a known format; a default in a struct tag or in Viper is missed.',
  example: {
    buggy: `import jwt from 'jsonwebtoken';

export const issue = (user) => jwt.sign({ sub: user.id }, 'plum-orchard-41');`,
    fixed: `import jwt from 'jsonwebtoken';

export const issue = (user) => jwt.sign({ sub: user.id }, process.env.JWT_KEY);`,
  },
  alsoFor: {
    go: {
      help: 'Replace the credential, since it stays in the history, and read the new one from the environment or a secret store, with no fallback.',
      example: goExample(
        ['github.com/golang-jwt/jwt/v5', 'os'],
        'jwt.New(jwt.SigningMethodHS256).SignedString([]byte("plum-orchard-41"))',
        'jwt.New(jwt.SigningMethodHS256).SignedString([]byte(os.Getenv("JWT_KEY")))',
      ),
    },
    python: {
      help: 'Replace the credential, since it stays in the history, and read the new one from the environment or a secret store, with no fallback.',
      example: {
        file: 'settings.py',
        buggy: `import os

SECRET_KEY = os.environ.get('SECRET_KEY', 'plum-orchard-41')`,
        fixed: `import os

SECRET_KEY = os.environ['SECRET_KEY']`,
      },
    },
  },
  run(cx) {
    const { r, locator } = cx;
    const evidence = new Evidence(r);
    const clientKeys = new ClientKeys(cx);
    const used = inUse(cx).filter(({ isLocal }) => !isLocal);
    const taken = new Set(used.filter(({ setting }) => !setting).map(({ node }) => node));
    const issued = inKnownFormats(r).filter(({ node }) => !evidence.isOnlyShown(node));
    const formatted = new Set(issued.map(({ node }) => node));
    const firstPlaces = new Map<number, string>();
    const leads = [...used, ...issued].flatMap((credential) => {
      const { node, what, site, setting, group = `at ${node}` } = credential;
      const verdict = setting && !taken.has(node) ? evidence.of(node, setting) : 'credential';
      // A form sends a mask or a marker for a password that stays as it is.
      const isMarker = what === 'A password' && evidence.describes(node);
      if (verdict === 'other' || isMarker) return [];
      const isShipped = what === 'A key or token' && setting && clientKeys.has(setting);
      const isStandIn = what === 'A password' && setting && evidence.isStandIn(node, setting);
      const questions = [
        ...(isShipped ? ['Is this a private key, or one that every copy is meant to carry?'] : []),
        ...(verdict === 'unknown' ? ['Does any code use this value as a credential?'] : []),
        ...(isStandIn ? ['Does this word open an account of a deployed system?'] : []),
        ...(isForTests(cx, node) ? ['Does this credential work outside of tests?'] : []),
      ];
      const written = locator.step('source', node, 'the credential is written here');
      // One issued key is replaced once, however many files repeat it.
      const { file, startLine } = written.location;
      const text = r.program.name(node);
      const isIssued = what === 'A key or token' || formatted.has(node);
      if (isIssued && !firstPlaces.has(text)) firstPlaces.set(text, `${file}:${startLine}`);
      const cause = isIssued ? firstPlaces.get(text) : undefined;
      // Of any other password or key, the code does not show what it opens.
      const isShown = formatted.has(node) || what === SIGNS || credential.isAccepted === true;
      const use =
        site === undefined || site < 0 ? [] : [locator.step('sink', site, 'it is used here')];
      return {
        claim: `${what} is written in the source.`,
        trigger: 'Anyone who can read this file copies the credential and uses it',
        tier: isShown ? ('shown' as const) : ('structural' as const),
        node,
        trace: [written, ...use],
        anchor: written,
        questions: formatted.has(node) ? [] : questions,
        ...(cause && { cause }),
        group,
      };
    });
    cx.reportGroups(leads);
  },
};
