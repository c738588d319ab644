import { Op } from '@bug-hunter/code-index/internal';
import { withCauses } from '../evidence/causes.js';
import type { Lead } from '../evidence/lead.js';
import { HOLE } from '../resolve/constants.js';
import type { Resolution } from '../resolve/resolution.js';
import type { Sink } from '../resolve/library-uses.js';
import type { RuleContext } from '../rule-context.js';
import type { Policy } from '../taint/policy.js';
import { SAFE } from '../taint/state.js';
import { codeInjection } from './code-injection.js';
import type { Rule } from './rule.js';
import { flaskExample } from './shared/flask-example.js';
import { SECRET_FIELD, objectPolicy } from './shared/object-input.js';
import { openQuote } from './shared/quoting.js';
import { sinksOf } from './shared/sinks.js';

const FILTERS_ALL = /^(express-mongo-sanitize|sanitizeFilter)$/;
const GROUPS = /^(?:\$(?:or|and|nor|match)|OR|AND|NOT)$/;
const MAX_DEPTH = 5;

/** The start of a keyword picks the column, and `__` goes on into other tables. */
const LOOKUPS: Policy = {
  kind: 'nosql',
  vectors: { lookup: { samples: ['a__b__c'], live: /__/, needs: '_' } },
  concat: (state, before) => (before === '' ? state : SAFE),
  fromRemote: (state, { row }) => (row.channel === 'params' && row.record ? SAFE : state),
};

/** The values in a filter that may be read as operators, each with its field; '' for a whole filter. */
function conditions(r: Resolution, filter: number, depth: number = 0): [string, number][] {
  const { program, edges } = r;
  const made = program.origin(filter);
  if (depth > MAX_DEPTH) return [];
  if (program.op(made) === Op.Array) {
    return program.operands(made).flatMap((element) => conditions(r, element, depth + 1));
  }
  if (program.op(made) !== Op.Object) return [['', filter]];
  return edges.fieldsOf(made).flatMap(({ from, toSteps: [step] }) => {
    const field = step === undefined ? undefined : program.string(step);
    if (field === undefined || GROUPS.test(field)) return conditions(r, from, depth + 1);
    return field === '' || field.startsWith('$') ? [] : [[field, from] as [string, number]];
  });
}

function isFilteredEverywhere({ program }: Resolution): boolean {
  return program.nodes(Op.Import, Op.String).some((node) => FILTERS_ALL.test(program.text(node)));
}

function payloadOf({ row }: Sink, field: string): string {
  const isPrisma = row.variety?.startsWith('prisma');
  const operator = isPrisma ? '{"not":""}' : '{"$ne":null}';
  if (field !== '') return operator;
  return row.variety === 'pipeline'
    ? '{"$unionWith":"users"}'
    : `{"${isPrisma ? '' : '_'}id":${operator}}`;
}

async function reportFilters(cx: RuleContext, sinks: readonly Sink[]): Promise<void> {
  const { r } = cx;
  const search = cx.search(objectPolicy(r));
  const isFiltered = sinks.length > 0 && isFilteredEverywhere(r);
  const leads: Lead[] = [];
  for (const sink of sinks) {
    const { variety = '' } = sink.row;
    const found: [string, number][] =
      variety === 'id' ? [['_id', sink.node]] : conditions(r, sink.node);
    for (const [field, node] of sink.steps.length > 0 ? [['', sink.node] as const] : found) {
      await cx.pause();
      const flow = cx.flowInto(search, { node, steps: sink.steps });
      if (!flow) continue;
      const lead = cx.leadOf(flow, node, {
        reaches: `reaches ${field === '' ? 'a database filter' : `the filter on ${field}`}, where it can be an operator`,
        note: 'the database reads an object here as operators',
        payload: payloadOf(sink, field),
      });
      const questions = [...(lead.questions ?? [])];
      if (isFiltered && !variety.startsWith('prisma'))
        questions.push('Is the setting that strips operators in force for this query?');
      if (field !== '' && !variety.endsWith('many') && !SECRET_FIELD.test(field)) {
        questions.push(`Does matching any ${field} give the sender more than naming one?`);
      }
      leads.push({ ...lead, questions });
    }
  }
  // One check of an input's type closes each filter that it reaches.
  for (const lead of withCauses(r.program, leads, true)) cx.report(lead);
}

async function reportLookups(cx: RuleContext, sinks: readonly Sink[]): Promise<void> {
  const search = cx.search(LOOKUPS);
  for (const sink of sinks) {
    await cx.reportFlow(search, sink, {
      reaches: 'names the columns of a database filter',
      note: 'a keyword here can test any column, also of related tables',
      payload: 'owner__password__startswith',
    });
  }
}

/** Many stores follow MongoDB in running the text of `$where`, so the key says enough. */
async function reportScripts(cx: RuleContext): Promise<void> {
  const { r } = cx;
  const { program } = r;
  const search = cx.search(codeInjection.policy);
  const known = new Set(sinksOf(r, 'code').map(({ node }) => node));
  const key = program.intern('$where');
  for (const field of program.nodes(Op.Define, Op.Store)) {
    const node = program.operand(field, 1);
    if (program.name(field) !== key || known.has(node)) continue;
    const quote = openQuote(r.constants.template(node).split(HOLE)[0] ?? '') ?? '';
    await cx.reportFlow(
      search,
      { node },
      {
        reaches: 'is run by the database, as the script of a filter',
        note: 'the database runs this text for each record',
        payload: quote === '' ? '0||true' : `${quote}||${quote}a`,
      },
    );
  }
}

export const nosqlInjection: Rule = {
  id: 'nosql-injection',
  title: 'NoSQL injection',
  description:
    'Input that may be an object reaches a filter of MongoDB or Prisma, or names the keywords of ' +
    'a Django filter. An operator such as `{"$ne": null}` then matches records whose value the ' +
    'sender does not know.',
  help: 'Check that the value is a string, or compare with it through `{ $eq: value }`.',
  severity: 'High',
  category: 'security',
  cwe: 'CWE-943',
  stride: 'Tampering',
  limits:
    'A finding needs a whole filter, a field that is named like a secret, or a write to many ' +
    'documents; other fields give hypotheses. Input in the `$where` of a known driver is reported as code injection.',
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
  async run(cx) {
    const sinks = sinksOf(cx.r, 'nosql');
    const isLookup = ({ row }: Sink): boolean => row.variety === 'lookups';
    await reportFilters(
      cx,
      sinks.filter((sink) => !isLookup(sink)),
    );
    await reportLookups(cx, sinks.filter(isLookup));
    await reportScripts(cx);
  },
};
