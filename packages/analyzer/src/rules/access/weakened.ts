import type { RuleDescription } from '../../rule-description.js';
import { ginProgram } from './go-examples.js';

const express = (routes: string): string => `const express = require('express');
const app = express();
const admin = (req, res, next) => (req.user?.isAdmin ? next() : res.sendStatus(403));
const stats = (req, res) => res.json(process.memoryUsage());
${routes}`;

const flask = (decorators: string): string => `from flask import Flask
from flask_login import login_required

app = Flask(__name__)

${decorators}
def reports():
    return {'open': 3}`;

const gin = (start: string): string =>
  ginProgram(`${start}func(c *gin.Context) { c.JSON(200, gin.H{"open": 3}) })`);

/** It takes the maps of two commits, so a diff scan runs it, and no analysis does. */
export const WEAKENED_ACCESS: RuleDescription = {
  id: 'weakened-access',
  title: 'A change weakens the access to a route',
  description:
    'After the change a route needs no sign-in (CWE-306), no role, or fewer permissions (CWE-862), ' +
    "or no longer keeps to the caller's own records (CWE-639). The edit may be in the route, a middleware, a helper or a setting.",
  help: 'Put the check back. If the route is meant to be public, list it under `access.public` in the config first.',
  severity: 'High',
  category: 'security',
  cwe: 'CWE-862',
  stride: 'ElevationOfPrivilege',
  limits:
    'It runs only with `--base` or `--staged`. One permission in place of another is listed, and not judged. A permission that is taken from a list of which any will do counts as lost. A check that moves out of the repository counts as removed.',
  example: {
    before: express("app.get('/stats', admin, stats);"),
    buggy: express("app.get('/stats', stats);"),
    fixed: express("app.use(admin);\napp.get('/statistics', stats);"),
  },
  alsoFor: {
    go: {
      help: 'Put the middleware or the filter back. If the route is meant to be public, list it under `access.public` in the config first.',
      example: {
        file: 'main.go',
        before: gin('r.GET("/reports", signedIn, '),
        buggy: gin('r.GET("/reports", '),
        fixed: gin('r.Use(signedIn)\nr.GET("/v2/reports", '),
      },
    },
    python: {
      help: 'Put the decorator, the mixin, the dependency or the filter back. If the view is meant to be public, list it under `access.public` in the config first.',
      example: {
        file: 'app.py',
        before: flask("@app.get('/reports')\n@login_required"),
        buggy: flask("@login_required\n@app.get('/reports')"),
        fixed: flask("@app.get('/v2/reports')\n@login_required"),
      },
    },
  },
};
