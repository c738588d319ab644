import { expect, it } from 'vitest';
import { renderReport } from '../src/index.js';
import { diffReport } from './sample-report.js';

const COUNTS =
  '1 new, 1 unchanged, 1 resolved · 1 newly skipped file · 1 new suppression · 1 suppressed';

it.each(['pretty', 'markdown', 'sarif', 'html'] as const)(
  '%s counts a comparison, and names what a change hides',
  (format) => {
    const output = renderReport(diffReport(), format);
    for (const part of [COUNTS, 'src/api.gen.ts', 'admins only']) expect(output).toContain(part);
  },
);

it.each(['pretty', 'markdown'] as const)('%s lists only the new and the resolved', (format) => {
  const output = renderReport(diffReport(), format);
  expect(output.match(/The \w+ bug/g)?.sort()).toEqual(['The fresh bug', 'The mended bug']);
  expect(output).toContain('Compared with main (merge base 1a2b3c4d)');
});

it('leaves a suppressed finding out of SARIF, since GitHub ignores `suppressions`', () => {
  expect(JSON.parse(renderReport(diffReport(), 'sarif')).runs[0].results).toMatchObject([
    { baselineState: 'new', properties: { bugId: 'fresh' } },
    { baselineState: 'unchanged', properties: { bugId: 'old' } },
  ]);
});
