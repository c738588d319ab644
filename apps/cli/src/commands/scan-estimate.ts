import type { Command } from 'commander';
import type { ScanOptions } from '@bug-hunter/engine';
import { budgetOptions } from '../budget-flags.js';
import { EXIT } from '../exit-codes.js';
import { modelChoice, reviewSettings } from '../model-flags.js';
import type { ReportFlags } from '../report-flags.js';
import { supervise } from '../supervise.js';

type Flags = Parameters<typeof reviewSettings>[0] & ReportFlags;

/** `scan --estimate`. */
export async function runEstimate(
  options: ScanOptions,
  flags: Flags,
  command: Command,
): Promise<void> {
  const [{ format, output }, another] = flags.destinations;
  if (another || !['pretty', 'json'].includes(format)) {
    command.error("error: option '--estimate' needs one --format, pretty or json");
  }
  const result = await supervise(async (controls) => {
    const { estimate, modelWorker } = await import('@bug-hunter/engine');
    return estimate({
      ...options,
      ...controls,
      reviewer: reviewSettings(flags),
      model: flags.model === undefined ? undefined : modelWorker(modelChoice(flags.model, flags)),
      budget: budgetOptions(flags),
    });
  });
  if (result === undefined) return;
  const { harmlessJson, renderEstimate } = await import('@bug-hunter/reporters/internal');
  const { deliver, tell } = await import('../deliver.js');
  const { artifact, root, incompleteReasons } = result;
  const text = format === 'json' ? harmlessJson(artifact) : renderEstimate(artifact);
  await deliver(text, root, output);
  tell('incomplete', incompleteReasons);
  if (incompleteReasons.length > 0) process.exitCode = EXIT.incomplete;
}
