import type { Rule } from '../rule.js';
import { sentTo } from '../shared/as-sent.js';
import { passwordIn } from '../shared/ingredients.js';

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
  run(cx) {
    const { r, locator } = cx;
    // An application's own logger counts too, so a model by name is not outranked here.
    const leads = r.library.sinks
      .get('setting')
      .filter(({ row, node }) => row.variety === 'log' && node < r.program.size)
      .filter(({ site }) => r.program.text(r.program.operand(site, 1)) !== 'messages')
      .sort((a, b) => a.node - b.node)
      .flatMap(({ node, site }) => {
        const password = passwordIn(r, node);
        if (password === undefined) return [];
        const lead = sentTo(cx, password, site, {
          reaches: 'holds a password that is written to a log',
          note: 'the password is logged here',
          payload: 'any password',
        });
        return lead ? { ...lead, group: locator.symbol(site) ?? '' } : [];
      });
    cx.reportGroups(leads);
  },
};
