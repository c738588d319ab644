import { REACHES, SEVERITIES, type Finding } from './finding.js';

type Reached = Pick<Finding, 'reach'>;
type Rated = Pick<Finding, 'severity'>;

/** Whoever starts it holds a role, or sits at the machine. */
export function needsTrust({ reach }: Reached): boolean {
  return reach === 'role' || reach === 'local';
}

/** The most exposed first. */
export function byReach(
  { reach: a = 'unknown' }: Reached,
  { reach: b = 'unknown' }: Reached,
): number {
  return REACHES.indexOf(a) - REACHES.indexOf(b);
}

/** The most severe first. */
export function bySeverity(a: Rated, b: Rated): number {
  return SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity);
}

/** The order of a report: by severity and then by reach, with all that needs trust after the rest. */
export function byUrgency(a: Reached & Rated, b: Reached & Rated): number {
  return Number(needsTrust(a)) - Number(needsTrust(b)) || bySeverity(a, b) || byReach(a, b);
}
