import type { ScanResult } from '@bug-hunter/engine';
import type { AgentStep } from '@bug-hunter/engine/internal';
import { renderReport, type ReportFormat } from '@bug-hunter/reporters';
import { harmlessJson } from '@bug-hunter/reporters/internal';
import { deliver, tellBeside } from '../deliver.js';
import { EXIT } from '../exit-codes.js';
import { wordingFor, type AgentFlags } from './place.js';
import { renderStep } from './render.js';

interface StepFlags extends AgentFlags {
  format: ReportFormat;
  output?: string;
  showHypotheses?: true;
}

/** Prints a task or the report, and sets the exit code. */
export async function showStep(step: AgentStep, flags: StepFlags): Promise<void> {
  const root = step.status === 'done' ? step.root : process.cwd();
  await deliver(render(step, flags), root, flags.output);
  if (step.status !== 'done') return;
  tellBeside(step.report, [flags]);
  process.exitCode = EXIT[step.verdict];
}

function render(step: AgentStep, flags: StepFlags): string {
  const { format, showHypotheses } = flags;
  if (format === 'json') return harmlessJson({ schemaVersion: 1, ...step });
  const describe = ({ report }: ScanResult): string =>
    renderReport(report, format, { showHypotheses });
  if (format !== 'pretty' && step.status === 'done') return describe(step);
  return renderStep(step, wordingFor(flags), describe);
}
