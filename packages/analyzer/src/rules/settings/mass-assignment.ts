import { NONE, Op } from '@bug-hunter/code-index/internal';
import { conditionsOf } from '../../program/structure.js';
import type { RuleContext } from '../../rule-context.js';
import { boundRecords } from '../access/bound-fields.js';
import { ginExample } from '../access/go-examples.js';
import type { Rule } from '../rule.js';
import { AS_SENT } from '../shared/as-sent.js';
import { wordsOf } from '../../program/words.js';
import { columnsOf, modelWrittenBy, type Column } from './orm-models.js';
import { wholeRecords } from './whole-records.js';

const PRIVILEGE =
  /^(?:is )?(?:(?:super )?admin|superuser|staff|roles?|permissions|balance|credits?|verified)$/;

interface Assignment {
  site: number;
  /** The mapping whose every key is written. */
  record: number;
  column: Column;
}

function spreadIntoModels({ r }: RuleContext, columns: readonly Column[]): Assignment[] {
  const { program } = r;
  return program.nodes(Op.Call).flatMap((site) => {
    const records = program
      .operands(program.keywords(site))
      .filter((entry) => program.op(entry) === Op.Copy)
      .map((entry) => program.operand(entry, 1));
    if (program.spelling(site) === 'update') records.push(...program.arguments(site));
    const model = records.length > 0 ? modelWrittenBy(r, site, columns) : NONE;
    const column = columns.find(
      (at) => at.model === model && program.keyword(site, at.name) === NONE,
    );
    return column ? records.map((record) => ({ site, record, column })) : [];
  });
}

/** `for key, value in record.items(): setattr(user, key, value)`, with no test of the key. */
function setInLoops({ r, locator }: RuleContext, columns: readonly Column[]): Assignment[] {
  const { program } = r;
  return program.nodes(Op.StoreIndex).flatMap((site) => {
    const key = program.origin(program.operand(site, 2));
    const items = program.origin(program.operand(program.origin(program.operand(key, 0)), 0));
    if (!program.isCall(items) || program.spelling(items) !== 'items') return [];
    const target = wordsOf(program.text(program.operand(site, 0))).split(' ');
    const column = columns.find(({ model }) => target.includes(wordsOf(program.text(model))));
    const isTested = conditionsOf(program, site).some(
      (test) => test > key && !locator.quote(test).startsWith('hasattr('),
    );
    if (!column || isTested || !locator.quote(site).startsWith('setattr(')) return [];
    return { site, record: program.operand(items, 1), column };
  });
}

const signUp = (fields: string): string => `from django.db import models

class Member(models.Model):
    name = models.CharField(max_length=80)
    is_admin = models.BooleanField(default=False)

def sign_up(request):
    Member.objects.create(${fields})`;

const register = (fields: string): string => `import mongoose from 'mongoose';

const User = mongoose.model('User', new mongoose.Schema({ name: String, role: String }));
export const signUp = (req, res) => User.create(${fields});`;

const bind = (record: string): string => `r.POST("/signup", func(c *gin.Context) {
	var form User
	c.BindJSON(&form)
	db.Create(${record})
})`;

export const massAssignment: Rule = {
  id: 'mass-assignment',
  title: 'Mass assignment',
  description:
    'Every field of a request is written to a database model that also holds a role or a ' +
    'balance, so the caller can set those too.',
  help: 'Name the fields that a caller may set, and copy only those.',
  severity: 'High',
  category: 'security',
  cwe: 'CWE-915',
  stride: 'ElevationOfPrivilege',
  limits:
    'A privileged column is known by its name, and in JavaScript and Go only on a model of accounts. In Python, forms and serializers that list all fields are not read, and a view that only administrators can reach is reported too.',
  example: { buggy: register('req.body'), fixed: register('{ name: req.body.name }') },
  alsoFor: {
    go: {
      help: 'Bind the request into a struct that has only the fields that a caller may set, and copy those into the model.',
      example: ginExample(bind, '&form', '&User{Name: form.Name}'),
    },
    python: {
      help: 'Name the fields that a caller may set, and copy only those.',
      example: {
        file: 'views.py',
        buggy: signUp('**request.POST.dict()'),
        fixed: signUp("name=request.POST['name']"),
      },
    },
  },
  run(cx) {
    if (cx.r.language.isTyped) return boundRecords(cx).forEach((lead) => cx.report(lead));
    if (!cx.r.language.hasPythonObjects)
      return wholeRecords(cx, PRIVILEGE).forEach((lead) => cx.report(lead));
    const columns = columnsOf(cx.r).filter(({ name }) => PRIVILEGE.test(wordsOf(name)));
    if (columns.length === 0) return;
    const search = cx.search(AS_SENT);
    const assignments = [...spreadIntoModels(cx, columns), ...setInLoops(cx, columns)];
    for (const { site, record, column } of assignments) {
      const { flow } = search.certain(record, [cx.r.program.intern(column.name)]);
      // A declared parameter has been through a schema, which drops other keys.
      if (!flow || cx.r.library.filled.has(flow.origin.node)) continue;
      const lead = cx.leadOf(flow, site, {
        reaches: `can set any column of ${cx.r.program.text(column.model)}, ${column.name} included`,
        note: 'every key is written to the model',
        payload: 'a value of your choice',
      });
      cx.report(lead);
    }
  },
};
