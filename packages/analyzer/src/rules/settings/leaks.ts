import { Op } from '@bug-hunter/code-index/internal';
import { sinksOf } from '../flow-rule.js';
import { flaskExample } from '../flask-example.js';
import type { Rule } from '../rule.js';
import { isForDevelopers, reportGroups } from './deployment.js';
import { ingredientsOf, passwordIn, sentTo } from './ingredients.js';
import { givenAs, isA } from './library-facts.js';

export const exposedStackTrace: Rule = {
  id: 'exposed-stack-trace',
  title: 'Stack trace in a response',
  description:
    'The stack trace of an error is sent to the caller, who learns paths, libraries and often ' +
    'queries or settings from it.',
  help: 'Log the error, and answer with a fixed message.',
  severity: 'Low',
  category: 'security',
  cwe: 'CWE-209',
  stride: 'InfoDisclosure',
  limits:
    "It sees a trace that is put into the response in one function, and is silent under a condition that reads like a debug mode. An error's message alone is not reported.",
  example: {
    buggy: `export const onError = (err, req, res, next) => res.status(500).json({ error: err.stack });`,
    fixed: `export const onError = (err, req, res, next) => res.status(500).json({ error: 'Internal error' });`,
  },
  alsoFor: {
    python: {
      help: 'Log the error, and answer with a fixed message.',
      example: flaskExample(
        'import traceback',
        "{'error': traceback.format_exc()}, 500",
        "{'error': 'Internal error'}, 500",
      ),
    },
  },
  hunt(hunt) {
    const { r, locator } = hunt;
    const { program } = r;
    const isTrace = (node: number): boolean =>
      program.op(node) === Op.Member
        ? program.text(node) === 'stack' &&
          /^(?:e|ex|err|error)$/.test(program.text(program.operand(node, 0)))
        : program.isCall(node) && isA(r, program.operand(node, 0), 'StackTrace');
    const pages = sinksOf(r, 'html').filter(({ row }) => row.variety?.endsWith('response'));
    for (const { node } of [...givenAs(r, 'reply'), ...pages]) {
      const trace = ingredientsOf(r, node).find(isTrace);
      if (trace === undefined || [trace, node].some((at) => isForDevelopers(hunt, at))) continue;
      const made = locator.step('source', trace, 'this is the stack trace');
      hunt.report(exposedStackTrace, {
        claim: 'A stack trace is sent to the caller.',
        trigger: 'Send a request that raises an error, and read the response',
        tier: 'structural',
        node: trace,
        trace: [made, locator.step('sink', node, 'it is sent here')],
        anchor: made,
      });
    }
  },
};

const logIn = (logged: string): string => `import logging

def log_in(request):
    name, password = request.POST['name'], request.POST['password']
    logging.info(${logged})`;

export const loggedPassword: Rule = {
  id: 'logged-password',
  title: 'Password in a log',
  description:
    'A password from a request is written to a log, which more people and systems can read than ' +
    'the database, and which is kept for long.',
  help: 'Leave the password out of the message, and purge the logs that have it.',
  severity: 'Medium',
  category: 'security',
  cwe: 'CWE-532',
  stride: 'InfoDisclosure',
  limits:
    'A password is known by its name. A whole request body that is logged, and what Python prints, are not reported.',
  example: {
    buggy: `export const logIn = (req, res) => console.log('login', req.body.name, req.body.password);`,
    fixed: `export const logIn = (req, res) => console.log('login', req.body.name);`,
  },
  alsoFor: {
    python: {
      help: 'Leave the password out of the message, and purge the logs that have it.',
      example: {
        file: 'views.py',
        buggy: logIn("'login of %s with %s', name, password"),
        fixed: logIn("'login of %s', name"),
      },
    },
  },
  hunt(hunt) {
    const { r, locator } = hunt;
    // An application's own logger counts too, so a model by name is not outranked here.
    const leads = r.library.sinks
      .get('setting')
      .filter(({ row, node }) => row.variety === 'log' && node < r.program.size)
      .filter(({ site }) => r.program.text(r.program.operand(site, 1)) !== 'messages')
      .sort((a, b) => a.node - b.node)
      .flatMap(({ node, site }) => {
        const password = passwordIn(r, node);
        if (password === undefined) return [];
        const lead = sentTo(hunt, password, site, {
          reaches: 'holds a password that is written to a log',
          note: 'the password is logged here',
          payload: 'any password',
        });
        return lead ? { ...lead, group: locator.symbol(site) ?? '' } : [];
      });
    reportGroups(hunt, loggedPassword, leads);
  },
};
