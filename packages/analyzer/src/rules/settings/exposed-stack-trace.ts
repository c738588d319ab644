import { Op } from '@bug-hunter/code-index/internal';
import type { Rule } from '../rule.js';
import { isForDevelopers } from '../shared/deployment.js';
import { flaskExample } from '../shared/flask-example.js';
import { ingredientsOf } from '../shared/ingredients.js';
import { givenAs, sinksOf } from '../shared/sinks.js';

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
  run(cx) {
    const { r, locator } = cx;
    const { program } = r;
    const isTrace = (node: number): boolean =>
      program.op(node) === Op.Member
        ? program.text(node) === 'stack' &&
          /^(?:e|ex|err|error)$/.test(program.text(program.operand(node, 0)))
        : program.isCall(node) && r.isA(program.operand(node, 0), 'StackTrace');
    const pages = sinksOf(r, 'html').filter(({ row }) => row.variety?.endsWith('response'));
    for (const { node } of [...givenAs(r, 'reply'), ...pages]) {
      const trace = ingredientsOf(r, node).find(isTrace);
      if (trace === undefined || [trace, node].some((at) => isForDevelopers(cx, at))) continue;
      const made = locator.step('source', trace, 'this is the stack trace');
      cx.report({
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
