import { everyPlace, type Report } from '@bug-hunter/contracts/internal';

export const LEARNED = 'bug-hunter.learned.json';

/** `/run` is a finding on line 7, and `/tidy` loses its input on line 11. */
export const APP = {
  'package.json': '{"private":true}',
  'app.js': `const express = require('express');
const { exec } = require('child_process');
const text = require('our-text');
const { clean, isFine, signedIn } = require('./checks');
const app = express();
app.get('/run', (req, res) => {
  if (isFine(req.query.cmd)) exec(clean(req.query.cmd));
  res.end();
});
app.get('/tidy', (req, res) => {
  exec(text.tidy(req.query.cmd));
  res.end();
});
app.post('/admin/jobs', signedIn, (req, res) => {
  exec(req.body.job);
  res.end();
});
app.listen(3000);
`,
  'checks.js': `exports.clean = (value) => value.trim();
exports.isFine = (value) => value !== undefined;
exports.signedIn = (req, res, next) => (req.session.user ? next() : res.sendStatus(401));
`,
};

export const TIDY = { type: 'flow', route: '[our-text].tidy', flow: '(0) -> ()' };
export const CLEANS = { type: 'sanitizer', route: '[./checks].clean' };

export interface Entries {
  rows?: readonly unknown[];
  public?: readonly string[];
  role?: readonly string[];
}

export function answerOf(entries: Entries): Record<'models' | 'public' | 'role', object[]> {
  const listed = (patterns: readonly string[] = []): object[] =>
    patterns.map((pattern) => ({ pattern, reason: 'It is meant.' }));
  const models = (entries.rows ?? []).map((row) => ({ row, reason: 'The code shows it.' }));
  return { models, public: listed(entries.public), role: listed(entries.role) };
}

export function learnedFile(entries: Entries): string {
  const { models, ...access } = answerOf(entries);
  return JSON.stringify({ schemaVersion: 1, models, access });
}

export function statuses({ findings }: Report): string[] {
  return everyPlace(findings)
    .map(({ ruleId, lines, status }) => `${ruleId} ${lines} ${status}`)
    .sort();
}
