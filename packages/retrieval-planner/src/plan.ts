import { indexArtifactSchema, validateInput } from '@bug-hunter/contracts';
import { z } from 'zod';
import { findCandidates } from './candidates.js';
import { FileCost, type SourceAccess } from './cost.js';
import { Graph, isOutside, symbolsOf } from './graph.js';
import { hypothesesSchema, type RetrievalHypothesis } from './hypotheses.js';
import type { OmittedFile, RetrievalPlan, SelectedFile } from './schema.js';
import { focusOn } from './slices.js';

export interface RetrievalOptions extends SourceAccess {
  index: z.input<typeof indexArtifactSchema>;
  hypotheses: readonly RetrievalHypothesis[];
  /** Files that enter whole, whatever the hypotheses say. */
  mandatoryFiles?: readonly string[];
  /** Default: 48,000. */
  maxTokens?: number;
  /** Default: 30. */
  maxFiles?: number;
  /** Default: 1. */
  dependencyHops?: number;
  /** The absolute repository folder. Absolute paths below it, or below the index's root, resolve. */
  root?: string;
  /** Milliseconds since 1970, for `generatedAt`. */
  now?: () => number;
}

const optionsSchema = z.object({
  index: indexArtifactSchema,
  hypotheses: hypothesesSchema,
  mandatoryFiles: z.array(z.string().min(1)).default([]),
  maxTokens: z.int().min(1).default(48_000),
  maxFiles: z.int().min(1).default(30),
  dependencyHops: z.int().min(0).default(1),
});

export function planRetrieval(options: RetrievalOptions): RetrievalPlan {
  const { index, hypotheses, mandatoryFiles, ...budgets } = validateInput(options, optionsSchema, {
    name: 'The input of the retrieval plan',
  });
  const graph = new Graph(index, options.root);
  const selected: SelectedFile[] = [];
  const omitted: OmittedFile[] = [];
  let spent = 0;

  for (const found of findCandidates(graph, hypotheses, mandatoryFiles, budgets.dependencyHops)) {
    const { path, score, mandatory } = found;
    const item = { file: path, score, mandatory, reasons: [...found.reasons] };
    const omit = (reason: OmittedFile['reason'], estimatedTokens = 0): void =>
      void omitted.push({ ...item, estimatedTokens, reason });
    const file = graph.files.get(path);
    const cost = new FileCost(path, file, options);
    const whole = isOutside(path) ? undefined : cost.whole();
    if (!whole) {
      omit(isOutside(path) ? 'outside-root' : 'not-found');
      continue;
    }
    if (!mandatory && selected.length >= budgets.maxFiles) {
      omit('file-limit', whole.tokens);
      continue;
    }

    const { symbols, slices: wanted } = focusOn(found, symbolsOf(file));
    // Where no hypothesis says which part matters, slices are a guess, and so the second choice.
    const pointedAt = found.cited.length > 0 || found.named.size > 0;
    const fitsWhole = spent + whole.tokens <= budgets.maxTokens;
    const { slices, tokens } =
      pointedAt || !fitsWhole ? (cost.sliced(wanted, whole) ?? whole) : whole;
    if (!mandatory && spent + tokens > budgets.maxTokens) {
      omit('token-budget', tokens);
      continue;
    }
    spent += tokens;
    const oversized = tokens > budgets.maxTokens;
    selected.push({
      ...item,
      relativePath: path,
      estimatedTokens: tokens,
      oversized,
      slices,
      symbols,
    });
  }

  const excess = [
    spent > budgets.maxTokens &&
      `Mandatory evidence needs ${spent} tokens; the limit is ${budgets.maxTokens}.`,
    selected.length > budgets.maxFiles &&
      `Mandatory evidence needs ${selected.length} files; the limit is ${budgets.maxFiles}.`,
  ].filter((warning) => warning !== false);
  return {
    schemaVersion: 1,
    artifact: 'retrieval-plan',
    generatedAt: new Date((options.now ?? Date.now)()).toISOString(),
    budgets,
    estimatedTokens: spent,
    selectedFileCount: selected.length,
    omittedFileCount: omitted.length,
    selected,
    omitted,
    budgetExceededByMandatoryFiles: excess.length > 0,
    warnings: [...excess, ...omitted.filter(({ mandatory }) => mandatory).map(describeMissing)],
    instructions: [
      'Read the selected files in order: the lines in slices, or the whole file if it has none.',
      'An omitted file was not read. Do not take it as free of bugs.',
    ],
  };
}

function describeMissing({ file, reason }: OmittedFile): string {
  return reason === 'outside-root'
    ? `The mandatory file ${file} is outside the repository.`
    : `The mandatory file ${file} cannot be read, and the index gives no size for it.`;
}
