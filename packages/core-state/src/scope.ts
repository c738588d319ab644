import { BugHunterError, type TraceStep } from '@bug-hunter/contracts/internal';
import type { PlannedChunk } from './api.js';

function invalidPlan(message: string): BugHunterError {
  return new BugHunterError('invalid-chunks', message, {
    hint: 'Give each chunk its own id and at least one file, and put each file in one chunk.',
  });
}

/** Which chunk holds which file. */
export class Scope {
  private readonly byId = new Map<string, PlannedChunk>();
  private readonly byFile = new Map<string, string>();

  constructor(readonly chunks: readonly PlannedChunk[]) {
    for (const chunk of chunks) {
      if (this.byId.has(chunk.id)) throw invalidPlan(`Two chunks have the id ${chunk.id}.`);
      if (chunk.files.length === 0) throw invalidPlan(`The chunk ${chunk.id} is empty.`);
      this.byId.set(chunk.id, chunk);
      for (const path of chunk.files) {
        if (this.byFile.has(path)) throw invalidPlan(`${JSON.stringify(path)} is planned twice.`);
        this.byFile.set(path, chunk.id);
      }
    }
  }

  get files(): string[] {
    return [...this.byFile.keys()];
  }

  chunk(id: string): PlannedChunk {
    const chunk = this.byId.get(id);
    if (chunk) return chunk;
    throw new BugHunterError('unknown-chunk', `This run has no chunk ${JSON.stringify(id)}.`, {
      hint: 'Take the id from the chunks of the run.',
    });
  }

  /** The file in scope that answers for a claim, and its chunk. */
  homeOf(item: {
    file: string;
    trace?: readonly TraceStep[];
  }): { path: string; chunkId: string } | undefined {
    const steps = (item.trace ?? []).map((step) => step.location.file);
    for (const path of [item.file, ...steps.reverse()]) {
      const chunkId = this.byFile.get(path);
      if (chunkId !== undefined) return { path, chunkId };
    }
    return undefined;
  }
}
