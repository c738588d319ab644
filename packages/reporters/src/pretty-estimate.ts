import { formatUsd, type Estimate } from '@bug-hunter/contracts/internal';
import type { RenderOptions } from './options.js';
import { table } from './pretty-usage.js';
import { counted } from './summary.js';
import { Terminal, paragraphs } from './terminal.js';
import { cost, grouped } from './usage.js';

export function renderEstimate(estimate: Estimate, options: RenderOptions = {}): string {
  const terminal = new Terminal(options);
  const { depth, files, sourceTokens, roles, least, projected, largestReservation } = estimate;
  const { requestsPerTask, outputTokensPerTask } = projected;
  const price = (usd: number | null): string =>
    usd === null ? 'at an unknown price' : formatUsd(usd);
  const lines = paragraphs([
    [
      terminal.paint('bold', `Estimate for depth ${depth}. No model was called.`),
      ...terminal.field('scope', `${counted(files, 'file')}, ${grouped(sourceTokens)} tokens`),
    ],
    table([
      ['', 'tasks', 'tokens in', 'cost'],
      ...roles.map((one) => [
        one.model === null ? one.role : `${one.role} (${one.model})`,
        ...[grouped(one.tasks), grouped(one.inputTokens), cost(one.costUsd)],
      ]),
    ]),
    [
      ...terminal.field(
        'counted',
        `${grouped(least.inputTokens)} tokens in, ${price(least.costUsd)}: one request for each task, if the model finds nothing new and uses no tool`,
      ),
      ...terminal.field(
        'guess',
        `${grouped(projected.inputTokens)} in and ${grouped(projected.outputTokens)} out, ${price(projected.costUsd)}: if each task takes ${requestsPerTask} such requests and ${grouped(outputTokensPerTask)} tokens of output, with no caching`,
      ),
      ...terminal.field(
        'caps',
        least.inputTokens === 0
          ? undefined
          : `the largest request reserves about ${grouped(largestReservation.tokens)} tokens, ${price(largestReservation.costUsd)}; a cap needs that much room above what is spent`,
      ),
      ...estimate.notices.flatMap((notice) => terminal.field('note', notice)),
    ],
  ]);
  return lines.map((line) => `${line.trimEnd()}\n`).join('');
}
