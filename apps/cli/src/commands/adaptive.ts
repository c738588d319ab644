import { Option, type Command } from 'commander';
import type { ProfileChoice } from '@bug-hunter/adaptive-policy';
import { PROFILES } from '../choices.js';
import { notEmpty, outputOption, trueOrFalse } from '../flags.js';

interface AdaptiveFlags {
  triage: string;
  benchmark?: string;
  profile: ProfileChoice;
  security: boolean;
  output?: string;
}

export function addAdaptive(program: Command): void {
  const profile = new Option('--profile <name>', 'the profile, or auto to choose one')
    .choices(PROFILES)
    .default('auto');
  program
    .command('adaptive')
    .description('choose the budgets of a scan')
    .command('plan')
    .description('write an adaptive plan from triage and benchmark history')
    .requiredOption('--triage <file>', 'the JSON that `bug-hunter triage` writes', notEmpty)
    .option('--benchmark <file>', 'a benchmark report', notEmpty)
    .addOption(profile)
    .option('--security [true|false]', 'this is a security review', trueOrFalse, false)
    .addOption(outputOption())
    .action(async (flags: AdaptiveFlags): Promise<void> => {
      const { readJsonFile, triageArtifactSchema } = await import('@bug-hunter/contracts');
      const { benchmarkHistorySchema, planAdaptive } = await import('@bug-hunter/adaptive-policy');
      const { deliverJson } = await import('../deliver.js');
      const plan = planAdaptive({
        triage: readJsonFile(flags.triage, triageArtifactSchema, {
          hint: 'Write one with `bug-hunter triage --output triage.json`.',
        }),
        benchmark: flags.benchmark
          ? readJsonFile(flags.benchmark, benchmarkHistorySchema, {
              hint: 'Write one with `bug-hunter benchmark score`.',
            })
          : undefined,
        profile: flags.profile,
        security: flags.security,
      });
      await deliverJson(plan, flags.output);
    });
}
