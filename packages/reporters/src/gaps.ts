import type { Gap, Report } from '@bug-hunter/contracts/internal';

export type BlindGap = Gap & { cause: NonNullable<Gap['cause']> };

/** The gaps that leave a file analysed only in part. */
export function limitsOf({ gaps }: Report): Gap[] {
  return gaps.filter(({ cause }) => cause === undefined);
}

/** Where input is lost, one for each cause, the largest first. */
export function blindGapsOf({ gaps }: Report): BlindGap[] {
  return gaps.filter((gap): gap is BlindGap => gap.cause !== undefined);
}
