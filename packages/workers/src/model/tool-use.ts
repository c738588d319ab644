import type { TaskFailure } from '@bug-hunter/contracts/internal';

const MOST_BROKEN_CALLS = 2;

/** `reading`: the task's own tools, with the answer asked for as text. */
export type ToolOffer = 'all' | 'reading' | 'none';

/** Which tools a model can be offered, from what became of earlier requests. */
export class ToolUse {
  offer: ToolOffer = 'all';
  private brokenInARow = 0;

  /** Whether the tools are to blame for this failure of a request that offered them. */
  learn({ reason }: TaskFailure, offered: ToolOffer): boolean {
    if (reason === 'tools-unsupported') this.offer = 'none';
    else if (reason !== 'malformed-call') return false;
    // The answer is by far the largest call, so it is the first to go.
    else if (this.offer === 'all') this.offer = 'reading';
    else if (offered === 'reading' && ++this.brokenInARow >= MOST_BROKEN_CALLS) this.offer = 'none';
    return true;
  }

  worked(): void {
    this.brokenInARow = 0;
  }
}
