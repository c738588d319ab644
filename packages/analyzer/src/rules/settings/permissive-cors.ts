import { NONE, Op } from '@bug-hunter/code-index/internal';
import { conditionsOf } from '../../program/structure.js';
import type { Resolution } from '../../resolve/resolution.js';
import type { RuleContext } from '../../rule-context.js';
import type { Rule } from '../rule.js';
import { goExample } from '../shared/go-example.js';
import { besides, deployedSettings, isForDevelopers, settingsNamed } from '../shared/deployment.js';
import { ingredientsOf } from '../shared/ingredients.js';
import { imports, isLiteral, optionOf } from '../shared/library-facts.js';
import { nameOf } from '../shared/names.js';
import { givenAs } from '../shared/sinks.js';

/** The places that set a header: by a key, or by a call that takes its name and then its value. */
function headersNamed({ program }: Resolution, name: RegExp): { node: number; value: number }[] {
  const calls = program
    .nodes(Op.Call)
    .filter((node) => name.test(program.text(program.argument(node, 0))))
    .map((node) => ({ node, value: program.argument(node, 1) }));
  return [...settingsNamed(program, name), ...calls].filter(({ value }) => value !== NONE);
}

function reflections({ r, locator }: RuleContext): number[] {
  const { program } = r;
  const withCredentials = headersNamed(r, /^access-control-allow-credentials$/i)
    .filter(({ value }) => isLiteral(r, value, 'true'))
    .map(({ node }) => program.owner(node));
  const isOrigin = (value: number): boolean =>
    program
      .candidates(value)
      .some(
        (at) => program.op(at) !== Op.Parameter && /^(?:HTTP_)?origin$/i.test(nameOf(program, at)),
      );
  // Any condition but "there is an origin" or a test of the method may be a list of trusted sites.
  const isVetted = (node: number): boolean =>
    conditionsOf(program, node).some(
      (test) =>
        !isOrigin(test) && !/\.[mM]ethod\b|is not None$|^origin != ""$/.test(locator.quote(test)),
    );
  return headersNamed(r, /^access-control-allow-origin$/i)
    .filter(({ node, value }) => isOrigin(value) && withCredentials.includes(program.owner(node)))
    .map(({ node }) => node)
    .filter((node) => !isVetted(node));
}

function configured(cx: RuleContext): number[] {
  const { r } = cx;
  const isAny = (node: number): boolean =>
    ingredientsOf(r, r.constants.definition(node)).some((at) =>
      /^(?:\*|\.\*|true)$/.test(r.constants.text(at) ?? ''),
    );
  const listed = givenAs(r, 'cors-origins').filter(({ node }) => isAny(node));
  const mirrored = givenAs(r, 'cors-mirror').filter(({ node }) => isLiteral(r, node, 'true'));
  const hasOrigins = settingsNamed(r.program, /^CORS_(?:ORIGINS|RESOURCES)$/).length > 0;
  const byDefault = givenAs(r, 'cors-any-origin').filter(({ node, site }) => {
    const resources = optionOf(r, site, 'resources');
    const origins = [site, ...(resources === undefined ? [] : ingredientsOf(r, resources))].flatMap(
      (at) =>
        at === site ? (optionOf(r, site, 'origins') ?? []) : r.constants.field(at, 'origins'),
    );
    if (!isLiteral(r, node, 'true')) return false;
    return origins.length > 0 ? origins.some(isAny) : !hasOrigins && resources === undefined;
  });
  const set = deployedSettings(
    cx,
    /^CORS_(?:ALLOW_ALL_ORIGINS|ORIGIN_ALLOW_ALL)$/,
    (setting) =>
      isLiteral(r, setting.value, 'true') &&
      besides(cx, setting, 'CORS_ALLOW_CREDENTIALS').some((at) => isLiteral(r, at, 'true')),
  );
  return [...listed, ...mirrored, ...byDefault, ...set].map(({ node }) => node);
}

/** The policies whose test of an origin is always true, or whose pattern fits any host. */
function opened(r: Resolution): number[] {
  const { program, constants } = r;
  const acceptsAll = (value: number): boolean => {
    const results = program.returns(constants.definition(value));
    return results.length > 0
      ? results.every((result) => isLiteral(r, result, 'true'))
      : constants.members(value).some((pattern) => /^https?:\/\/\*$/.test(pattern));
  };
  const hasCredentials = (policy: number): boolean =>
    constants.field(policy, 'AllowCredentials').some((at) => isLiteral(r, at, 'true'));
  return givenAs(r, 'cors-opens')
    .filter(({ node, site }) => acceptsAll(node) && hasCredentials(program.operand(site, 0)))
    .filter(({ site }) => conditionsOf(program, site).length === 0)
    .map(({ node }) => node);
}

function mayUseCookies(r: Resolution): boolean {
  const { program, language } = r;
  return (
    !language.showsCookies ||
    imports(r, /\/(?:sessions?|scs)(?:\/|$)/) ||
    program.nodes(Op.Call).some((call) => /^(?:Set)?Cookies?$/.test(program.spelling(call)))
  );
}

const flaskCors = (origins: string): string => `from flask import Flask
from flask_cors import CORS

app = Flask(__name__)
CORS(app, ${origins}supports_credentials=True)`;

const goCors = (origin: string): string => `w.Header().Set("Access-Control-Allow-Origin", ${origin})
w.Header().Set("Access-Control-Allow-Credentials", "true")
show(r.Cookie("session"))`;

export const permissiveCors: Rule = {
  id: 'permissive-cors',
  title: 'CORS open to any site, with credentials',
  description:
    'The server tells browsers that any site may send requests with the cookies of a user and ' +
    'read the answers.',
  help: 'List the origins that you trust, or do not allow credentials.',
  severity: 'Medium',
  category: 'security',
  cwe: 'CWE-942',
  stride: 'InfoDisclosure',
  limits:
    'An open policy without credentials is not reported, nor a header that is set under a condition. Only in Go does it check that the application uses cookies.',
  example: {
    buggy: `import cors from 'cors';

export const policy = cors({ origin: true, credentials: true });`,
    fixed: `import cors from 'cors';

export const policy = cors({ origin: ['https://app.example.com'], credentials: true });`,
  },
  alsoFor: {
    go: {
      help: 'List the origins that you trust, or do not allow credentials.',
      example: goExample([], goCors('r.Header.Get("Origin")'), goCors('"https://app.example.com"')),
    },
    python: {
      help: 'List the origins that you trust, or do not allow credentials.',
      example: {
        file: 'app.py',
        buggy: flaskCors(''),
        fixed: flaskCors("origins=['https://app.example.com'], "),
      },
    },
  },
  run(cx) {
    if (!mayUseCookies(cx.r)) return;
    for (const node of [...reflections(cx), ...configured(cx), ...opened(cx.r)]) {
      if (isForDevelopers(cx, node)) continue;
      cx.reportAt(node, 'every origin is allowed', {
        claim: 'Any site may make requests with the cookies of a user, and read the answers.',
        trigger: "A page of another site calls fetch with credentials: 'include'",
      });
    }
  },
};
