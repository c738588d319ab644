import type { Report } from '@bug-hunter/contracts';
import { coverageArtifact, scanReportArtifact } from '../interchange.js';
import { standing } from '../standing.js';
import { FIX_ARTIFACTS } from './authorize-fixes.js';
import type { Repository } from './open-repository.js';
import { VERIFICATION_REPORT } from './run-verification.js';

/** An earlier run's results, checks and permission to write must not pass for this run's. */
export function withdrawEarlierResults({ artifacts }: Repository): void {
  for (const name of [...FIX_ARTIFACTS, VERIFICATION_REPORT, 'findings.json', 'scan-report.json']) {
    artifacts.remove(name);
  }
}

/** The protocol's lists, which have a finding for each sink. */
export function saveFindings({ artifacts }: Repository, report: Report): void {
  artifacts.write('findings.json', standing(report.findings));
  artifacts.write('scan-report.json', scanReportArtifact(report));
}

/** What a run had covered when an error or an abort ended it. */
export function saveCoverageSoFar({ artifacts }: Repository, soFar: () => Report): void {
  try {
    artifacts.write('coverage.json', coverageArtifact(soFar(), undefined));
  } catch {
    // The caller is about to throw the error that matters.
  }
}
