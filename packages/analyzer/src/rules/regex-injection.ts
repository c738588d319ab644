import type { Sink } from '../resolve/library-uses.js';
import type { Resolution } from '../resolve/resolution.js';
import { onlyText, Bit } from '../taint/policy.js';
import { flowRule } from './flow-rule.js';
import { flaskExample } from './shared/flask-example.js';
import { unescaped } from './shared/quoting.js';

const KEPT = Bit.Own;

/** Whether the function that makes a pattern also runs it. */
function isRunAtOnce({ program, bodies, constants }: Resolution, { site }: Sink): boolean {
  return bodies.within(program.owner(site)).some((at) => {
    const use = program.isCall(at) ? constants.regexUse(at) : undefined;
    return use !== undefined && (at === site || program.candidates(use.regex).includes(site));
  });
}

export const regexInjection = flowRule({
  id: 'regex-injection',
  title: 'Regular expression injection',
  description:
    'Input becomes part of a regular expression. Whoever supplies it can make matching take ' +
    'minutes, or make the constructor throw.',
  help: 'Escape the input before it goes into the pattern, or search for it as plain text.',
  severity: 'Medium',
  category: 'security',
  cwe: 'CWE-730',
  stride: 'DoS',
  limits:
    "A library's parameter counts unless its name says that it is a regular expression. A framework's is a hypothesis, and so is a field of options that goes into a pattern for later use.",
  example: {
    buggy: `export const search = (req, res) => res.json(names.filter((name) => new RegExp(req.query.q).test(name)));`,
    fixed: `export const search = (req, res) => res.json(names.filter((name) => name.includes(req.query.q)));`,
  },
  alsoFor: {
    python: {
      help: 'Pass the input through re.escape, or search for it as plain text.',
      example: flaskExample(
        'import re',
        `{'found': bool(re.search(request.args['q'], app.name))}`,
        `{'found': bool(re.search(re.escape(request.args['q']), app.name))}`,
      ),
    },
  },
  reaches: 'becomes part of a regular expression',
  sinkNote: 'its punctuation is read as regular expression syntax',
  payloads: ['(.*)*(.*)*!'],
  varietyOf: (r, sink) => (isRunAtOnce(r, sink) ? undefined : 'kept'),
  policy: {
    kind: 'regex',
    vectors: [unescaped('(')],
    trustsTypes: true,
    trustsSetUp: true,
    isKept: (state) => (state & KEPT) !== 0,
    initial: (variety) => (variety === 'kept' ? 1 | KEPT : 1),
    concat: (state) => state,
    fromRemote: onlyText,
    fromLibrary: (state, name) =>
      (state & Bit.Text) !== 0 &&
      !/reg(ex|$)|^re$|^rx|source|expr|match|glob|path|route|^id$/i.test(name),
  },
});
