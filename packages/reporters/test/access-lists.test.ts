import { entryPointsOf, reportSchema } from '@bug-hunter/contracts';
import type { ChangedEntryPoint, Report } from '@bug-hunter/contracts/internal';
import { maskEntryPoints, tabulateEntryPoints } from '@bug-hunter/contracts/internal';
import { expect, it } from 'vitest';
import { describeReport } from '../src/html/describe-report.js';
import { renderReport, renderRoutes } from '../src/index.js';
import { setUp } from './github-setup.js';
import { report } from './sample-report.js';
import { entryPoint, routeList } from './sample-routes.js';

const place = { file: 'a.js', line: 3 };
const added = (path: string): ChangedEntryPoint => ({
  ...{ kind: 'http', method: 'GET', path, access: 'public', ...place },
});
const OPENED: ChangedEntryPoint = { ...added('/notes'), earlier: { access: 'role' } };
const MANY = [OPENED, ...Array.from({ length: 14 }, (_, at) => added(`/new/${at}`))];

function changing(entryPoints: ChangedEntryPoint[]): Report {
  return report({
    findings: [],
    comparison: {
      against: { kind: 'staged' },
      counts: { new: 0, unchanged: 0, resolved: 0 },
      ...{ resolved: [], notRescanned: [], newlySkipped: [], newSuppressions: [], entryPoints },
    },
  });
}

it.each(['pretty', 'markdown'] as const)('lists ten of each kind in %s', (format) => {
  const text = renderReport(changing(MANY), format);
  expect(text).toMatch(/Changed access\s+.*GET \/notes.*role → public.*a\.js:3/);
  expect(text).toMatch(/New entry points[^]*\/new\/9.*\n.*and 4 more/);
  expect(text).not.toContain('/new/10');
});

it('gives the HTML report all of them', () => {
  const { changes } = describeReport(changing(MANY));
  expect(changes.map(({ title, rows }) => [title, rows.length])).toEqual([
    ['Changed access', 1],
    ['New entry points', 14],
  ]);
});

it('tells a pull request of each list once, however its lines move', async () => {
  const { github, post } = await setUp();
  await post(changing([OPENED]));
  expect(await post(changing([{ ...OPENED, line: 9 }]))).toMatchObject({ outcome: 'nothing-new' });
  await post(changing([OPENED, added('/ping')]));
  expect(github.reviews.map(({ body }) => body.match(/#### .*/g))).toEqual([
    ['#### Changed access'],
    ['#### New entry points'],
  ]);
});

const use = { store: 'notes', operation: 'read', input: 'params.id', ...place } as const;
const RIGHTS = [{ name: 'notes:read', ...place }];
const TIED = entryPoint('GET /notes/{id}', {
  rights: RIGHTS,
  records: [{ ...use, tie: { code: 'owner: me', ...place } }, use],
});

it('writes shared rights and records once, and opens a report that has neither', () => {
  const all = [TIED, { ...TIED, path: '/b' }, entryPoint('GET /c')];
  const stored = reportSchema.parse(report(tabulateEntryPoints(all)));
  expect(stored.entryPointParts).toMatchObject({ rights: RIGHTS, records: TIED.records });
  expect(entryPointsOf(stored)).toEqual(all);
  expect(describeReport(stored).map?.parts.records.map(({ note }) => note)).toEqual([
    'tied to the caller by owner: me at a.js:3',
    'no tie to the caller was seen',
  ]);

  const { entryPoints, entryPointParts: parts } = tabulateEntryPoints(all.slice(2));
  const entryPointParts = { ...parts, rights: undefined, records: undefined };
  const older = reportSchema.parse(
    JSON.parse(JSON.stringify(report({ entryPoints, entryPointParts }))),
  );
  expect(entryPointsOf(older)).toEqual(all.slice(2));
  expect(describeReport(older).map?.routes).toMatchObject([{ rights: [], records: [] }]);
});

it('shows rights and records in the details, with their secrets masked', () => {
  const entryPoints = maskEntryPoints([TIED], (text) => text.replace(/\bme\b|:read/, '**'));
  const text = renderRoutes(routeList({ entryPoints }), 'pretty', { details: true });
  expect(text).toContain('rights    notes**  a.js:3');
  expect(text).toContain(`records   reads notes by params.id  a.js:3
            tied to the caller by owner: **  a.js:3
            reads notes by params.id  (no tie to the caller was seen)  a.js:3`);
});
