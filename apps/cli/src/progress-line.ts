import type { ProgressEvent, Stage } from '@bug-hunter/engine';

const LABELS: Record<Stage, string> = {
  list: 'Listing files',
  read: 'Reading files',
  index: 'Resolving imports',
  analyze: 'Following data flow',
  commit: 'Checking evidence',
  hunt: 'Workers reviewing chunks',
  verify: 'Running checks',
  fix: 'Trying fixes in a copy',
  report: 'Writing the report',
};
const ERASE_LINE = '\r\u001b[2K';
const REDRAW_MS = 80;

export interface Terminal {
  columns?: number;
  write(text: string): unknown;
}

export function describeStage({
  stage,
  done = 0,
  total,
}: ProgressEvent & { type: 'stage' }): string {
  return LABELS[stage] + (total === undefined ? '' : ` ${done}/${total}`);
}

/** One line on a terminal that is redrawn as work goes on, and erased at the end. */
export class ProgressLine {
  private stage: Stage | undefined;
  private drawnAt: number = 0;

  constructor(
    private readonly terminal: Terminal,
    private readonly now: () => number,
  ) {}

  show(event: ProgressEvent): void {
    if (event.type !== 'stage') return;
    if (event.stage === this.stage && this.now() - this.drawnAt < REDRAW_MS) return;
    this.stage = event.stage;
    this.drawnAt = this.now();
    // A line that wraps could not be erased.
    const line = describeStage(event).slice(0, (this.terminal.columns || 80) - 1);
    this.terminal.write(ERASE_LINE + line);
  }

  erase(): void {
    if (this.stage !== undefined) this.terminal.write(ERASE_LINE);
    this.stage = undefined;
  }
}
