import type { Command } from 'commander';
import type { CodeIndex } from '@bug-hunter/engine';
import { addSurveyCommand } from '../survey-command.js';

export function addIndex(program: Command): void {
  addSurveyCommand<CodeIndex>(program, {
    name: 'index',
    description: 'list symbols, imports and trust boundaries',
    run: async (options) => (await import('@bug-hunter/engine')).index(options),
    describe: ({ metrics }) => [
      `files                   ${metrics.filesIndexed}`,
      `symbols                 ${metrics.symbolsIndexed}`,
      `imports between files   ${metrics.dependencyEdges}`,
      `calls                   ${metrics.callEdges}`,
      `trust boundary files    ${metrics.trustBoundaryFiles}`,
      '',
      'Add --format json for the index itself.',
    ],
  });
}
