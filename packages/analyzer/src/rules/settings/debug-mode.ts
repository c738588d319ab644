import { Op } from '@bug-hunter/code-index/internal';
import type { RuleContext } from '../../rule-context.js';
import type { Rule } from '../rule.js';
import { besides, deployedSettings, isForDevelopers, type Setting } from '../shared/deployment.js';
import { isLiteral, optionOf } from '../shared/library-facts.js';
import { givenAs } from '../shared/sinks.js';

/** Any module may have a `DEBUG` of its own. A framework's stands beside one of these. */
const NEIGHBOURS = ['SECRET_KEY', 'INSTALLED_APPS', 'ALLOWED_HOSTS', 'SQLALCHEMY_DATABASE_URI'];

function isOfFramework(cx: RuleContext, setting: Setting): boolean {
  const { program } = cx.r;
  if (program.op(setting.node) === Op.Store)
    return program.text(program.operand(setting.node, 0)) === 'config';
  return NEIGHBOURS.some((name) => besides(cx, setting, name).length > 0);
}

function listensLocally({ r }: RuleContext, site: number): boolean {
  const host = r.program.isCall(site) ? optionOf(r, site, 'host') : undefined;
  return host !== undefined && /^(?:localhost$|127\.|::1$)/.test(r.constants.text(host) ?? '');
}

/** Flask's own server listens on loopback by default, where nobody reaches it in a container. */
function isRunByHand({ r }: RuleContext, site: number): boolean {
  const { program, packages } = r;
  return (
    program.spelling(site) === 'run' &&
    program.arguments(site).length === 0 &&
    optionOf(r, site, 'host') === undefined &&
    packages.isInDeployment(site)
  );
}

export const debugMode: Rule = {
  id: 'debug-mode',
  title: 'Debug mode left on',
  description:
    'A web application always runs in debug mode, in which an error shows its source, settings ' +
    "and variables to the visitor. Flask's debugger also offers a console that runs code.",
  help: 'Switch debug mode on from the environment, and leave it off by default.',
  severity: 'Medium',
  category: 'security',
  cwe: 'CWE-489',
  stride: 'InfoDisclosure',
  language: 'python',
  limits:
    'It is silent in settings that are named for development or tests, when production overrides the value, and for a server that names a loopback address. Beside a Dockerfile or a Procfile, a `run` that names no host is a hypothesis.',
  example: {
    file: 'app.py',
    buggy: `from flask import Flask

app = Flask(__name__)
app.run(host='0.0.0.0', debug=True)`,
    fixed: `from flask import Flask

app = Flask(__name__)
app.run(host='0.0.0.0')`,
  },
  run(cx) {
    const { r } = cx;
    const given = givenAs(r, 'debug')
      .filter(({ node }) => isLiteral(r, node, 'true'))
      .filter(({ site }) => !listensLocally(cx, site) && !isForDevelopers(cx, site));
    const set = deployedSettings(
      cx,
      /^DEBUG$/,
      (setting) => isLiteral(r, setting.value, 'true') && isOfFramework(cx, setting),
    );
    const places = new Set(set.map(({ value }) => r.program.origin(value)));
    const others = given.filter(({ node }) => !places.has(r.constants.definition(node)));
    const byHand = new Set(
      others.filter(({ site }) => isRunByHand(cx, site)).map(({ node }) => node),
    );
    for (const { node } of [...set, ...others]) {
      cx.reportAt(node, 'debug mode is switched on here', {
        claim: 'Debug mode is always on, so errors show the inside of the application.',
        trigger: 'Send a request that raises an error, and read the debug page',
        questions: byHand.has(node) ? ['Is the application deployed with this call?'] : [],
      });
    }
  },
};
