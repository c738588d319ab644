import type { Report } from '@bug-hunter/contracts';

export const CHECK_COLUMNS: readonly string[] = ['Check', 'Kind', 'Status', 'Findings'];

export function checkRows({ verification }: Report): string[][] {
  return (verification?.checks ?? []).map(({ id, kind, required, status, findingIds }) => [
    id,
    required ? `${kind}, required` : kind,
    status,
    findingIds.join(', '),
  ]);
}
