import { NONE, Op } from '@bug-hunter/code-index/internal';
import { comparisons, nodesIn } from '../../program/structure.js';
import type { Resolution } from '../../resolve/resolution.js';
import type { RuleContext } from '../../rule-context.js';
import type { Rule } from '../rule.js';
import { sentTo } from '../shared/as-sent.js';
import { passwordIn } from '../shared/ingredients.js';
import { optionOf } from '../shared/library-facts.js';
import { wordsOf } from '../../program/words.js';
import { namesPassword } from '../shared/names.js';
import { sinksOf } from '../shared/sinks.js';
import { columnsOf, modelWrittenBy, type Column } from './orm-models.js';

const PROTECTS = /hash|crypt|argon|pbkdf|^(?:set|make)_password$|^PasswordType$/i;
const STORING_SQL =
  /^\s*(?:insert\s+into[^(]*\([^)]*|update\s+\S+\s+set\s+)\b(?:password|passwd)\b/i;
const HASHING_SQL = /\b(?:crypt|md5|sha\d*|password|hashbytes)\s*\(/i;

/** A table with one of these beside its password holds the sign-in to another service. */
const OF_SERVICE = /\b(?:host(?:name)?|server|port|endpoint|dsn)\b/;

interface Use {
  site: number;
  value: number;
  group: string;
}

/** A model may hash the value on its way in: in a setter, a validator, `save` or a listener. */
function isPlain({ program }: Resolution, { node }: Column): boolean {
  const protects = (at: number): boolean =>
    program.op(at) !== Op.String && PROTECTS.test(program.text(at));
  return !nodesIn(program, program.moduleOf(node).base).some(protects);
}

function throughModels(r: Resolution, columns: readonly Column[]): Use[] {
  const { program } = r;
  if (columns.length === 0) return [];
  return program.nodes(Op.Call).flatMap((site) => {
    const model = program.arity(site) > 2 ? modelWrittenBy(r, site, columns) : NONE;
    const column = columns.find((at) => at.model === model);
    if (!column) return [];
    const position = program.arguments(model).findIndex((at) => program.text(at) === column.name);
    const isMade = r.constants.definition(program.operand(site, 0)) === model;
    const placed = isMade ? program.arguments(site)[position] : undefined;
    const value = optionOf(r, site, column.name) ?? placed;
    return value === undefined ? [] : { site, value, group: program.text(model) };
  });
}

function throughFields({ program }: Resolution, columns: readonly Column[]): Use[] {
  return program.nodes(Op.Store).flatMap((site) => {
    const holder = wordsOf(program.text(program.operand(site, 0))).split(' ');
    const column = columns.find(
      ({ name, model }) =>
        name === program.text(site) && holder.includes(wordsOf(program.text(model))),
    );
    if (!column) return [];
    return { site, value: program.operand(site, 1), group: program.text(column.model) };
  });
}

function throughSql(r: Resolution): Use[] {
  return sinksOf(r, 'sql').flatMap(({ node, site }) => {
    const text = r.constants.template(node);
    if (!STORING_SQL.test(text) || HASHING_SQL.test(text)) return [];
    const [value] = r.program.arguments(site).flatMap((given) => passwordIn(r, given) ?? []);
    return value === undefined ? [] : { site, value, group: 'sql' };
  });
}

/** `user.password == given` can only ever hold if the column has the password itself. */
function comparedWith(cx: RuleContext, columns: readonly Column[]): Use[] {
  const { program } = cx.r;
  return comparisons(program)
    .filter(({ one }) => program.op(one) === Op.Member)
    .filter(({ one }) => program.op(program.operand(one, 0)) !== Op.Index)
    .filter(({ one }) => columns.some(({ name }) => name === program.text(one)))
    .filter(({ one }) => !/form|data|request|body|payload/i.test(cx.locator.quote(one)))
    .filter(({ other }) => !/confirm|repeat|again|2/i.test(cx.locator.quote(other)))
    .map(({ node, other }) => ({ site: node, value: other, group: 'compared' }));
}

const signUp = (value: string): string => `from django.contrib.auth.hashers import make_password
from django.db import connection

def sign_up(request):
    password = request.POST['password']
    connection.cursor().execute('INSERT INTO member (password) VALUES (%s)', [${value}])`;

export const plainTextPassword: Rule = {
  id: 'plain-text-password',
  title: 'Password stored in plain text',
  description:
    'A password from a request is written to the database as it is, or is compared with a column ' +
    'that must hold it so. One leaked copy of the table gives away every account.',
  help: "Store only a slow, salted hash, and check a password with your framework's password hasher.",
  severity: 'High',
  category: 'security',
  cwe: 'CWE-256',
  stride: 'InfoDisclosure',
  language: 'python',
  limits:
    'A password is known by its name. A model counts only if nothing in its file hashes or encrypts. The password in a model that also has a host or a port may have to stay readable, and is a hypothesis.',
  example: {
    file: 'views.py',
    buggy: signUp('password'),
    fixed: signUp('make_password(password)'),
  },
  run(cx) {
    const { r } = cx;
    const all = columnsOf(r);
    const columns = all.filter((at) => namesPassword(at.name) && isPlain(r, at));
    const services = new Set(
      all
        .filter(({ name }) => OF_SERVICE.test(wordsOf(name)))
        .map(({ model }) => r.program.text(model)),
    );
    const tell = (uses: Use[], reaches: string, note: string): void => {
      const leads = uses.flatMap(({ site, value, group }) => {
        const isHashedLater = nodesIn(r.program, r.program.owner(site)).some(
          (at) => at > site && r.program.text(at) === 'set_password',
        );
        if (isHashedLater) return [];
        const lead = sentTo(cx, value, site, { reaches, note, payload: 'any password' });
        if (!lead) return [];
        const questions = [...(lead.questions ?? [])];
        if (services.has(group)) questions.push('Must this password stay readable, for a service?');
        return { ...lead, questions, group };
      });
      cx.reportGroups(leads);
    };
    tell(
      [...throughModels(r, columns), ...throughFields(r, columns), ...throughSql(r)],
      'holds a password that is stored without being hashed',
      'the password is stored as it is',
    );
    tell(
      comparedWith(cx, columns),
      'is compared with a password that is stored in plain text',
      'neither side is hashed',
    );
  },
};
