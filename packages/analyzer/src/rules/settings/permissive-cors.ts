import { NONE, Op } from '@bug-hunter/code-index/internal';
import { conditionsOf } from '../../program/structure.js';
import type { Resolution } from '../../resolve/resolution.js';
import type { RuleContext } from '../../rule-context.js';
import type { Rule } from '../rule.js';
import { besides, deployedSettings, isForDevelopers, settingsNamed } from '../shared/deployment.js';
import { ingredientsOf } from '../shared/ingredients.js';
import { isLiteral, optionOf } from '../shared/library-facts.js';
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
      (test) => !isOrigin(test) && !/\.method\b|is not None$/.test(locator.quote(test)),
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

const flaskCors = (origins: string): string => `from flask import Flask
from flask_cors import CORS

app = Flask(__name__)
CORS(app, ${origins}supports_credentials=True)`;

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
    'An open policy without credentials is not reported, nor a header that is set under a condition. It does not check that the application uses cookies.',
  example: {
    buggy: `import cors from 'cors';

export const policy = cors({ origin: true, credentials: true });`,
    fixed: `import cors from 'cors';

export const policy = cors({ origin: ['https://app.example.com'], credentials: true });`,
  },
  alsoFor: {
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
    for (const node of [...reflections(cx), ...configured(cx)]) {
      if (isForDevelopers(cx, node)) continue;
      cx.reportAt(node, 'every origin is allowed', {
        claim: 'Any site may make requests with the cookies of a user, and read the answers.',
        trigger: "A page of another site calls fetch with credentials: 'include'",
      });
    }
  },
};
