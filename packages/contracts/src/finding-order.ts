import { REACHES, SEVERITIES, type Finding } from './finding.js';

type Ranked = Pick<Finding, 'severity' | 'reach'>;

/** Whoever starts it holds a role, or sits at the machine. */
export function needsTrust({ reach }: Ranked): boolean {
  return reach === 'role' || reach === 'local';
}

/** The order of a report: by severity and then by reach, with all that needs trust after the rest. */
export function byUrgency(a: Ranked, b: Ranked): number {
  const exposure = ({ reach = 'unknown' }: Ranked): number => REACHES.indexOf(reach);
  return (
    Number(needsTrust(a)) - Number(needsTrust(b)) ||
    SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity) ||
    exposure(a) - exposure(b)
  );
}
