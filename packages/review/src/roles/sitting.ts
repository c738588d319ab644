import { remember } from '@bug-hunter/contracts/internal';
import type { ReviewChunk, ReviewLedger } from '../ledger.js';
import { taskId } from '../transitions.js';
import { partsOf, type NamedPart } from './parts.js';
import { Placing } from './placing.js';
import { Quotations } from './quotations.js';
import type { Setting, Slice } from './setting.js';
import { isWithin } from './slices.js';

/** What the roles of one review share. Stored answers are replayed often, so it remembers. */
export class Sitting {
  readonly quotations: Quotations;
  readonly placing: Placing;

  private readonly known = new Map<string, NamedPart[]>();
  private readonly scope: ReadonlySet<string>;

  constructor(
    private readonly ledger: ReviewLedger,
    readonly setting: Setting,
  ) {
    this.scope = new Set(ledger.chunks.flatMap(({ files }) => files));
    this.quotations = new Quotations(setting);
    this.placing = new Placing(setting.library, this.quotations, this.inScope);
  }

  readonly inScope = (file: string): boolean => this.scope.has(file);

  parts(chunk: ReviewChunk): NamedPart[] {
    return remember(this.known, chunk.id, () => partsOf(this.setting, chunk));
  }

  /** Only the tasks of such a chunk start with the brief. */
  hasRoutes(chunk: ReviewChunk): boolean {
    return this.parts(chunk).some(({ by }) => by === 'route');
  }

  /** The code of the brief, if the chunk's tasks have it. */
  briefed(chunk: ReviewChunk): readonly Slice[] {
    return (this.hasRoutes(chunk) ? this.setting.brief?.slices : undefined) ?? [];
  }

  /** Whether the first round of some chunk reviews all of the place. */
  isHunted(place: Slice): boolean {
    return this.ledger.chunks.some((chunk) =>
      this.parts(chunk).some(({ slices }) => isWithin(slices, place)),
    );
  }

  /** A run of release 0.1.0 may hold tasks that are no longer set. Their answers still count. */
  wasAsked(chunkId: string, role: string, subject: string | undefined): boolean {
    return this.ledger.task(taskId(chunkId, role, subject)) !== undefined;
  }
}
