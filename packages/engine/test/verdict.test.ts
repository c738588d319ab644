import type { Finding } from '@bug-hunter/contracts';
import { expect, it } from 'vitest';
import { judge } from '../src/verdict.js';

it.each([
  [true, 'Medium', 'confirmed', 'medium', 'findings'],
  [true, 'Medium', 'needs-review', 'low', 'findings'],
  [true, 'Medium', 'confirmed', 'high', 'clean'],
  [true, 'Critical', 'confirmed', 'critical', 'findings'],
  [true, 'Critical', 'confirmed', 'none', 'clean'],
  [true, 'Critical', 'dismissed', 'low', 'clean'],
  [false, 'Critical', 'confirmed', 'low', 'incomplete'],
  [false, 'Low', 'dismissed', 'none', 'incomplete'],
] as const)(
  'complete %s, a %s %s finding, failOn %s: %s',
  (complete, severity, status, failOn, verdict) => {
    expect(judge({ complete, findings: [{ severity, status } as Finding] }, failOn)).toBe(verdict);
  },
);
