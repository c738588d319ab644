import type { Command } from 'commander';
import type { Triage } from '@bug-hunter/engine';
import { addSurveyCommand } from '../survey-command.js';

export function addTriage(program: Command): void {
  addSurveyCommand<Triage>(program, {
    name: 'triage',
    description: 'put the source files in risk order',
    run: async (options) => (await import('@bug-hunter/engine')).triage(options),
    describe({ files, totalFiles, scannableFiles, estimatedSourceTokens }): string[] {
      const rows = files
        .filter(({ tier }) => tier !== 'context-only')
        .map(({ tier, path, reasons }) =>
          `${tier.padEnd(9)} ${path}  ${reasons.join(', ')}`.trim(),
        );
      const total = `to scan: ${scannableFiles} of ${totalFiles} · tokens: ${estimatedSourceTokens}`;
      return [...rows, ...(rows.length > 0 ? [''] : []), `source files ${total}`];
    },
  });
}
