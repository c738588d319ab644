import type { Sink } from '../resolve/library-uses.js';
import type { Resolution } from '../resolve/resolution.js';
import { onlyText } from '../taint/policy.js';
import { flowRule } from './flow-rule.js';
import { flaskExample } from './shared/flask-example.js';
import { unescaped } from './shared/quoting.js';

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
  varietyOf: (r, sink) => (isRunAtOnce(r, sink) ? undefined : 'kept'),
  policy: {
    kind: 'regex',
    vectors: { group: unescaped('(', '(.*)*(.*)*!') },
    facts: { kept: 'The pattern is made for later use.' },
    trustsTypes: true,
    trustsSetUp: true,
    isKept: (state) => state.has('kept'),
    initial: (variety) => ['group', variety === 'kept' && 'kept'],
    fromRemote: onlyText,
    fromLibrary: (state, name) =>
      state.has('text') && !/reg(ex|$)|^re$|^rx|source|expr|match|glob|path|route|^id$/i.test(name),
  },
});
