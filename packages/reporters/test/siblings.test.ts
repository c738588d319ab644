import { expect, it } from 'vitest';
import { describeReport } from '../src/html/describe-report.js';
import { renderReport } from '../src/index.js';
import { finding, report } from './sample-report.js';

const SIBLING = 'PUT notes checks the owner';
const compared = report({ findings: [finding({ basis: 'compared', checked: [SIBLING] })] });

it.each(['pretty', 'markdown', 'sarif'] as const)(
  'names the siblings of a route in %s',
  (format) => {
    expect(renderReport(compared, format)).toMatch(new RegExp(`siblings?\\W+${SIBLING}`, 'i'));
  },
);

it('names them in the page', () => {
  expect(JSON.stringify(describeReport(compared))).toMatch(new RegExp(`Siblings.{1,40}${SIBLING}`));
});
