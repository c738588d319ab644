import { everyPlace, type Finding } from '@bug-hunter/contracts/internal';

/** The findings that were not dismissed, one for each sink. */
export function standing(findings: readonly Finding[]): Finding[] {
  return everyPlace(findings).filter(({ status }) => status !== 'dismissed');
}
