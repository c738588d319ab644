import { modelSchema } from '@bug-hunter/analyzer';
import { ATTACKED, FIELD_RULES, LIBRARY_MODELS } from '@bug-hunter/analyzer/internal';
import { expect, test } from 'vitest';
import { FRONTS, works } from '../sanitizers/attacks.js';
import { check } from '../sanitizers/check.js';
import { childIn, folderOf } from '../sanitizers/child.js';
import { claimsOf, gapsOf } from '../sanitizers/claims.js';
import { FIELD_CLAIMS, ruleOf } from '../sanitizers/javascript/fields.js';
import { javascript } from '../sanitizers/javascript/index.js';
import { LANGUAGES } from '../sanitizers/languages.js';
import type { Probe } from '../sanitizers/probe.js';

const claims = (rows: object[], probes: Probe[]) =>
  claimsOf(
    rows.map((row) => modelSchema.parse(row)),
    probes,
  );

test.each(LANGUAGES)('each sanitizer and guard of $name has a probe', ({ name, probes }) => {
  expect(gapsOf(claimsOf(LIBRARY_MODELS[name] ?? [], probes), probes)).toEqual([]);
});

test('each name of a validation rule that limits its text has a probe', () => {
  const probed = FIELD_CLAIMS.map(({ route }) => ruleOf(route));
  const limiting = [...FIELD_RULES].filter(([, admitted]) => admitted !== 'text');
  expect(limiting.map(([name]) => name).filter((name) => !probed.includes(name))).toEqual([]);
});

test('an alternative with no probe is a gap, unless it is about the result of a sink', () => {
  const probes = [{ routes: '[a].{tidy,gone}' }];
  const rows = [
    { type: 'sanitizer', route: '[a].{tidy,trim,run}' },
    { type: 'sink', route: '[a].run(0)', kind: 'command' },
  ];
  expect(gapsOf(claims(rows, probes), probes)).toEqual([
    '[a].trim has no probe',
    '[a].gone has a probe, but no row',
  ]);
});

test('each vector of each rule has an attack that works when nothing stops it', () => {
  const open = FRONTS.filter((front) => front.attacks.some((attack) => works(front, attack)));
  expect(FRONTS.filter((front) => !open.includes(front))).toEqual([]);
  for (const policy of ATTACKED) {
    const vectors = open.filter((front) => front.policy === policy).map(({ vector }) => vector);
    expect([...new Set(vectors)], policy.kind).toEqual([...policy.vectors.keys()]);
  }
});

test('a wrong row fails, and its right twin holds', () => {
  const quoter = { type: 'flow', flow: '(0) -> ()', effect: 'quote' };
  const cases: [verdict: string, row: object, route: string, probe?: Partial<Probe>][] = [
    ['wrong', { type: 'sanitizer', kinds: ['path'] }, 'escape'],
    ['holds', { type: 'sanitizer', kinds: ['path'] }, 'encodeURIComponent'],
    ['wrong', { type: 'sanitizer', kinds: ['html'], removes: `"'` }, 'encodeURI'],
    ['holds', { type: 'sanitizer', kinds: ['html'], removes: '<"' }, 'encodeURI'],
    ['wrong', { type: 'sanitizer' }, '[path].extname'],
    ['holds', { type: 'sanitizer' }, 'Number'],
    ['wrong', { ...quoter, cleans: ['command'] }, 'JSON.stringify'],
    [
      'holds',
      { ...quoter, cleans: ['command'] },
      'String',
      { call: `"'" + x.replaceAll("'", "_") + "'"` },
    ],
    ['wrong', { type: 'guard' }, 'parseInt', { accepts: ['1'] }],
    ['holds', { type: 'guard' }, 'isFinite', { accepts: ['1'] }],
    ['wrong', { type: 'guard', test: 'starts-with' }, '*.includes', { call: 'x[0][name](x[1])' }],
    ['holds', { type: 'guard', test: 'starts-with' }, '*.startsWith', { call: 'x[0][name](x[1])' }],
    // A probe that refuses everything shows nothing, and neither does a name that does not exist.
    ['wrong', { type: 'guard' }, 'isFinite'],
    ['wrong', { type: 'sanitizer' }, '[path].tidy'],
  ];
  const all = cases.flatMap(([, row, route, probe]) =>
    claims([{ ...row, route }], [{ ...probe, routes: route }]),
  );
  const verdicts = check(all, childIn(folderOf(javascript), javascript));
  expect(verdicts.map(({ is, route }) => `${is} ${route}`)).toEqual(
    cases.map(([is, , route]) => `${is} ${route}`),
  );
});
