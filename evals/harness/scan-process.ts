import { join } from 'node:path';
import { importScan } from '@bug-hunter/benchmark';
import { everyPlace, isNewFinding, type Location } from '@bug-hunter/contracts/internal';
import { scan } from '@bug-hunter/engine';
import { scanOf, scanSchema, type Change, type Scan } from './scan.js';

export interface ScanRequest {
  folder: string;
  scratch: string;
  change?: Change | undefined;
}
export type ScanReply = { scan: Scan } | { error: string };

async function answer({ folder, scratch, change }: ScanRequest): Promise<ScanReply> {
  try {
    const { report } = await scan({
      cwd: folder,
      env: process.env,
      cache: change?.cache ?? false,
      ...(change && { base: 'HEAD' }),
      outDir: join(scratch, 'out'),
      stateDir: join(scratch, 'state'),
    });
    const findings = change
      ? everyPlace(report.findings).filter(isNewFinding)
      : report.findings.filter(({ status }) => status !== 'dismissed');
    const content = JSON.stringify({ ...report, findings });
    const placeOf = ({ location }: { location: Location }): { file: string; line: number } => ({
      file: location.file,
      line: location.startLine,
    });
    const own = findings.map(
      ({ fingerprint, trace, otherPlaces, basis, reach, severity, entryPoints }) => ({
        ...{ fingerprint, basis, reach, severity, entryPoints },
        steps: trace?.map(placeOf),
        otherPlaces: otherPlaces?.map(placeOf),
      }),
    );
    const entryPoints = scanSchema.shape.entryPoints.parse(report.entryPoints);
    return { scan: { ...scanOf(importScan({ file: 'report', content }), own), entryPoints } };
  } catch (error) {
    return { error: String(error) };
  }
}

process.on('message', (request: ScanRequest) => {
  void answer(request).then((reply) => process.send?.(reply));
});
process.on('disconnect', () => process.exit());
