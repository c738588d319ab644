import { Option, type Command } from 'commander';
import type { ModelOptions, ScanOptions } from '@bug-hunter/engine';
import { budgetOptions, type BudgetFlags } from './budget-flags.js';
import { DEPTHS } from './choices.js';
import { addGroups, flag, needing, notEmpty, wholeNumber } from './flags.js';
import { reviewLimits, type WorkerFlags } from './worker-flags.js';

type Reviewer = NonNullable<ScanOptions['reviewer']>;

export interface ModelFlags {
  model?: string;
  baseUrl?: string;
  maxOutputTokens?: number;
  reasoningEffort?: ModelOptions['reasoningEffort'];
  depth?: Reviewer['depth'];
  hunterModel?: string;
  skepticModel?: string;
  refereeModel?: string;
  examples?: true;
}

/** Where a model is, and how much one of its replies may take. */
export function replyOptions(): Option[] {
  return [
    flag('--base-url <url>', "the model's server, such as http://127.0.0.1:11434/v1", notEmpty),
    flag('--max-output-tokens <n>', 'room for one answer (default: 25000)', wholeNumber(16)),
    new Option('--reasoning-effort <level>', "how long it thinks (default: the model's)").choices([
      'low',
      'medium',
      'high',
    ]),
  ];
}

export function addModelFlags(command: Command): Command {
  const named = (usage: string, help: string): Option => flag(usage, help, notEmpty);
  const model = named(
    '--model <provider/name>',
    'add a review by a model of anthropic, openai, google or openai-compatible',
  ).conflicts('workerCmd');
  const forModel = [
    ...replyOptions(),
    named('--hunter-model <provider/name>', 'another model to look for bugs'),
    named('--skeptic-model <provider/name>', 'another model to challenge them'),
    named('--referee-model <provider/name>', 'another model to settle disputes'),
  ];
  const forTasks = [
    new Option(
      '--depth <depth>',
      "entry points and what they run, the whole scope, or only the analyzer's findings and hypotheses (default: routes)",
    ).choices(DEPTHS),
    new Option('--examples', 'add calibration examples to every task'),
  ];
  return addGroups(command, {
    'Model review:': [
      model,
      ...needing(command, ['--model'], forTasks, '--estimate'),
      ...needing(command, ['--model'], forModel),
    ],
  });
}

type Flags = ModelFlags & WorkerFlags & BudgetFlags;

export function modelChoice(model: string, flags: Flags): ModelOptions {
  const { baseUrl, maxOutputTokens, reasoningEffort, timeoutMs, backoffMs } = flags;
  const { hunterModel: hunter, skepticModel: skeptic, refereeModel: referee } = flags;
  const roles = { hunter, skeptic, referee };
  const replies = { maxOutputTokens, reasoningEffort, timeoutMs, backoffMs };
  return { model, roles, baseUrl, ...replies, env: process.env };
}

export function reviewSettings(flags: Flags): Omit<Reviewer, 'backEnd'> {
  return { ...reviewLimits(flags), depth: flags.depth, examples: flags.examples };
}

export async function modelOptions(flags: Flags): Promise<Pick<ScanOptions, 'reviewer'>> {
  if (flags.model === undefined) return {};
  const { budgetedReviewer, modelWorker } = await import('@bug-hunter/engine');
  const model = modelWorker(modelChoice(flags.model, flags));
  const reviewer = await budgetedReviewer(model, budgetOptions(flags));
  return { reviewer: { ...reviewSettings(flags), ...reviewer } };
}
