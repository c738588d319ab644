import { Op } from '@bug-hunter/code-index/internal';
import type { Hunt } from '../hunt.js';
import { Step } from '../program/steps.js';
import type { Resolution } from '../resolve/resolution.js';
import { Bit, type Origin, type Policy } from '../taint/policy.js';
import type { Rule } from './rule.js';
import { flaskExample } from './shared/flask-example.js';
import { sinksOf } from './shared/sinks.js';

/** Knowing the value of such a field is what grants access. */
const SECRET =
  /pass(word|wd|code)?$|token|secret|otp|(api|access)_?key|(reset|verif|invit)\w*code/i;
const FILTERS_ALL = /^(express-mongo-sanitize|sanitizeFilter)$/;
const MAX_DEPTH = 4;

/** Whether the sender chooses the type of the value, and not only its text. */
function admitsObjects({ program, places }: Resolution, { node, row }: Origin): boolean {
  if (row.flat) return false;
  if (row.channel === 'query') return row.route.startsWith('#Express');
  if (row.channel !== 'body') return ['action', 'procedure', 'message'].includes(row.channel);
  if (/formData|parseBody/i.test(program.spelling(node))) return false;
  return row.record === true || program.op(places.root(places.of(node))) === Op.Parameter;
}

function policyFor(r: Resolution): Policy {
  return {
    kind: 'nosql',
    vectors: [{ samples: ['[object Object]'], live: /\[/, needs: '[' }],
    cleaners: /sanit|escape|clean/i,
    initial: () => 1,
    concat: () => 0,
    check: (_, check) => (check.is === 'string' ? 0 : undefined),
    fromRemote: (state, origin) => (state & Bit.Text || !admitsObjects(r, origin) ? 0 : state),
  };
}

/** The values in a filter that may be read as operators, each with its field; '' for a whole filter. */
function conditions(r: Resolution, filter: number, depth: number = 0): [string, number][] {
  const { program, edges } = r;
  const made = program.origin(filter);
  if (depth > MAX_DEPTH) return [];
  if (program.op(made) === Op.Array) {
    return program.operands(made).flatMap((element) => conditions(r, element, depth + 1));
  }
  if (program.op(made) !== Op.Object) return [['', filter]];
  return (edges.atPlace(made)?.visibleTo(Step.Element) ?? []).flatMap(
    ({ from, toSteps: [step] }) => {
      const field = step === undefined ? undefined : program.string(step);
      if (field === undefined || /^\$(or|and|nor)$/.test(field))
        return conditions(r, from, depth + 1);
      return field === '' || field.startsWith('$') ? [] : [[field, from] as [string, number]];
    },
  );
}

function isFilteredEverywhere({ program }: Resolution): boolean {
  return program.nodes(Op.Import, Op.String).some((node) => FILTERS_ALL.test(program.text(node)));
}

async function huntFilters(hunt: Hunt): Promise<void> {
  const { r } = hunt;
  const sinks = sinksOf(r, 'nosql');
  if (sinks.length === 0) return;
  const search = hunt.search(policyFor(r));
  const isFiltered = isFilteredEverywhere(r);
  for (const sink of sinks) {
    for (const [field, node] of conditions(r, sink.node)) {
      await hunt.pause();
      const flow = hunt.flowInto(search, { node });
      if (!flow) continue;
      const lead = hunt.leadOf(flow, node, {
        reaches: `reaches ${field === '' ? 'a database filter' : `the filter on ${field}`}, where it can be an operator`,
        note: 'the database reads an object here as operators',
        payload: field === '' ? '{"_id":{"$ne":null}}' : '{"$ne":null}',
      });
      const questions = [...(lead.questions ?? [])];
      if (isFiltered)
        questions.push('Is the setting that strips operators in force for this query?');
      if (field !== '' && sink.row.variety !== 'many' && !SECRET.test(field)) {
        questions.push(`Does matching any ${field} give the sender more than naming one?`);
      }
      hunt.report(nosqlInjection, { ...lead, questions });
    }
  }
}

export const nosqlInjection: Rule = {
  id: 'nosql-injection',
  title: 'NoSQL injection',
  description:
    'Input that may be an object reaches a MongoDB filter. An operator such as `{"$ne": null}` ' +
    'then matches documents whose value the sender does not know.',
  help: 'Check that the value is a string, or compare with it through `{ $eq: value }`.',
  severity: 'High',
  category: 'security',
  cwe: 'CWE-943',
  stride: 'Tampering',
  limits:
    'A finding needs a whole filter, a field that is named like a secret, or a write to many ' +
    'documents; other fields give hypotheses. Input in `$where` is reported as code injection.',
  example: {
    buggy: `import mongoose from 'mongoose';

const User = mongoose.model('User');
export const reset = (req, res) => User.findOne({ resetToken: req.body.token });`,
    fixed: `import mongoose from 'mongoose';

const User = mongoose.model('User');
export const reset = (req, res) => User.findOne({ resetToken: { $eq: req.body.token } });`,
  },
  alsoFor: {
    python: {
      help: "Check that the value is a str, or compare with it through `{'$eq': value}`.",
      example: flaskExample(
        'from db import users',
        "users.find_one({'reset_token': request.json['token']})",
        "users.find_one({'reset_token': str(request.json['token'])})",
      ),
    },
  },
  hunt: huntFilters,
};
