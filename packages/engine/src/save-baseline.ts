import { join } from 'node:path';
import { BASELINE_FILE, formatBaseline, readBaseline, remember } from '@bug-hunter/changes';
import { openSnapshot, writeFileSafely } from '@bug-hunter/sources';
import type { ChangeOptions, ScanOptions } from './options.js';
import { scan, type ScanResult } from './scan.js';
import { standing } from './standing.js';
import { VERSION } from './version.js';

export type BaselineOptions = Omit<ScanOptions, keyof ChangeOptions | 'failOn'>;

export interface BaselineResult extends Omit<ScanResult, 'verdict'> {
  /** Absent when the scan was incomplete: the file is then as it was. */
  saved?: { file: string; findings: number };
}

/** Scans, and accepts what is found. Earlier entries stay unless their place was scanned again. */
export async function saveBaseline(options: BaselineOptions): Promise<BaselineResult> {
  const { report, root } = await scan({ ...options, everySource: true });
  if (!report.complete) return { report, root };
  const unseen = new Set(report.comparison?.notRescanned.map(({ fingerprint }) => fingerprint));
  const earlier = unseen.size > 0 ? readBaseline(await openSnapshot(options)) : undefined;
  const kept = (earlier ?? []).filter(({ fingerprint }) => unseen.has(fingerprint));
  const findings = [
    ...standing(report.findings).map((finding) => ({ ...remember(finding), seenBy: VERSION })),
    ...kept,
  ];
  const file = join(root, BASELINE_FILE);
  writeFileSafely(root, file, formatBaseline(findings));
  const causes = report.findings.filter(({ status }) => status !== 'dismissed');
  return { report, root, saved: { file, findings: causes.length + kept.length } };
}
