import type { Finding } from '@bug-hunter/contracts';

/** The findings that were not dismissed. */
export function standing(findings: readonly Finding[]): Finding[] {
  return findings.filter(({ status }) => status !== 'dismissed');
}
