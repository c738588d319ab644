import { packChunks } from '@bug-hunter/chunker';
import type { Mask } from '@bug-hunter/contracts/internal';
import type { PlannedChunk } from '@bug-hunter/core-state';
import { isWithin, joined } from '@bug-hunter/review/internal';
import type { Lead, Library, Part, Slice } from '@bug-hunter/review/internal';
import type { RoutePlan } from './plan.js';

/** The Hunter's tasks for the chunks of a run, and which of them shows a place. */
export class Reading {
  private readonly parts = new Map<string, (Part & { leads: Lead[] })[]>();

  constructor(
    { units, mapped, table }: RoutePlan,
    chunks: readonly PlannedChunk[],
    options: { library: Library; maxSourceTokens: number | undefined; mask: Mask },
  ) {
    const { library, maxSourceTokens, mask } = options;
    for (const { id, files } of chunks.filter((one) => one.files.every((f) => mapped.has(f)))) {
      const all = files.flatMap((file) => units.get(file) ?? []);
      const sized = all.map(({ tokens }, at) => ({ path: `${at}`, tokens }));
      const packs = packChunks(sized, { maxSourceTokens, chunkSize: all.length + 1 });
      const parts = packs.map(({ files: positions }) => {
        const some = positions.flatMap((at) => all[Number(at)] ?? []);
        const slices = joined(
          library,
          some.flatMap((unit) => unit.slices),
        );
        const entryPoints = some.flatMap((unit) => unit.entryPoints);
        const siblings = table.siblings(entryPoints, new Set(slices.map(({ file }) => file)));
        return {
          ...{ slices, leads: [], siblings: siblings.map((text) => mask(text)) },
          routes: some.flatMap(({ route }) => (route ? { ...route, text: mask(route.text) } : [])),
        };
      });
      this.parts.set(id, parts);
    }
  }

  /** Nothing for a chunk that is read by file. */
  of(chunkId: string): readonly Part[] | undefined {
    return this.parts.get(chunkId);
  }

  /** The chunk whose Hunter is shown a place. */
  chunkShowing(place: Slice): string | undefined {
    return this.showing(place)?.chunkId;
  }

  /** Gives a chunk's lead to the task that shows its place. Says whether there is one. */
  take(lead: Lead, chunkId: string): boolean {
    // One that names no place is for every task.
    if (lead.places.length === 0) {
      for (const part of this.parts.get(chunkId) ?? []) part.leads.push(lead);
      return true;
    }
    const part = lead.places[0] && this.showing(lead.places[0])?.part;
    part?.leads.push(lead);
    return part !== undefined;
  }

  private showing(place: Slice): { chunkId: string; part: { leads: Lead[] } } | undefined {
    for (const [chunkId, parts] of this.parts) {
      const part = parts.find(({ slices }) => isWithin(slices, { ...place, end: place.start }));
      if (part) return { chunkId, part };
    }
    return undefined;
  }
}
