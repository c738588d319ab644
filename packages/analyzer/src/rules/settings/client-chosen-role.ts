import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Program } from '../../program/program.js';
import { comparisons } from '../../program/structure.js';
import type { Rule } from '../rule.js';
import { AS_SENT } from '../shared/as-sent.js';
import { flaskExample } from '../shared/flask-example.js';
import { ingredientsOf } from '../shared/ingredients.js';
import { wordsOf } from '../../program/words.js';
import { nameOf } from '../shared/names.js';

const RIGHT = /(?:^| )(?:admin|administrator|superuser|staff|role)$/;
const GRANTED = /^(?:1|true|yes|admin\w*|superuser|staff|root)$/i;

const isText = (program: Program, node: number): boolean =>
  node !== NONE && program.op(program.origin(node)) === Op.String;

export const clientChosenRole: Rule = {
  id: 'client-chosen-role',
  title: 'Role taken from a cookie or header',
  description:
    'Whether the caller is an administrator is read from a cookie or a request header that is not ' +
    'signed, so any caller can claim to be one.',
  help: "Take the role from the server's session or from the user's record.",
  severity: 'High',
  category: 'security',
  cwe: 'CWE-285',
  stride: 'ElevationOfPrivilege',
  limits:
    'It sees a comparison with a written-out value, where that value or the name of the input speaks of a role. A proxy that sets the header, and drops the one of the caller, is not seen.',
  example: {
    buggy: `export const audit = (req, res) => res.sendStatus(req.cookies.role === 'admin' ? 200 : 403);`,
    fixed: `export const audit = (req, res) => res.sendStatus(req.session.role === 'admin' ? 200 : 403);`,
  },
  alsoFor: {
    python: {
      help: "Take the role from the server's session or from the user's record.",
      example: flaskExample(
        'from flask import session',
        "'Audit log' if request.cookies.get('role') == 'admin' else ('', 403)",
        "'Audit log' if session.get('role') == 'admin' else ('', 403)",
      ),
    },
  },
  run(cx) {
    const { r, locator } = cx;
    const { program } = r;
    const search = cx.search(AS_SENT);
    const leads = comparisons(program).flatMap(({ node, one, other }) => {
      if (!isText(program, other)) return [];
      const expected = program.text(program.origin(other));
      const names = GRANTED.test(expected)
        ? ingredientsOf(r, one).map((at) => nameOf(program, at))
        : [];
      if (![expected, ...names].some((name) => RIGHT.test(wordsOf(name)))) return [];
      const { flow } = search.certain(one);
      if (!flow || !/^(?:cookie|header)$/.test(flow.origin.row.channel)) return [];
      const lead = cx.leadOf(flow, node, {
        reaches: 'decides whether the caller has a privileged role',
        note: 'the caller chooses both the value and the outcome',
        payload: 'the value that it is compared with',
      });
      // A user name beside a password is a login, and no claim of a role.
      if (/authorization/i.test(lead.told?.story.source.input ?? '')) return [];
      return { ...lead, group: locator.symbol(node) ?? '' };
    });
    cx.reportGroups(leads);
  },
};
