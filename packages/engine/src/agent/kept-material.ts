import { adaptivePlanSchema } from '@bug-hunter/adaptive-policy';
import { LineMap, decode, type Snapshot } from '@bug-hunter/contracts';
import { findingSchema, repositoryMask } from '@bug-hunter/contracts/internal';
import type { Run } from '@bug-hunter/core-state';
import type { Slice } from '@bug-hunter/review/internal';
import { textToReview } from '@bug-hunter/sources/internal';
import { z } from 'zod';
import { readingGraph } from '../hunt/library.js';
import { ledgerTests } from '../hunt/review-material.js';
import { DEPTHS, type ReviewMaterial } from '../reviewer-options.js';

const slices = z.array(z.object({ file: z.string(), start: z.number(), end: z.number() }));
const kind = z
  .object(findingSchema.shape)
  .pick({ category: true, severity: true, cwe: true, stride: true });
const leads = z.array(
  z.object({ id: z.string().optional(), text: z.string(), places: slices, kind: kind.optional() }),
);
const part = z.object({
  slices,
  leads,
  routes: z.array(z.object({ text: z.string(), places: slices })).optional(),
  siblings: z.array(z.string()).optional(),
});
const symbol = z.object({
  name: z.string(),
  qualifiedName: z.string(),
  lineStart: z.number(),
  lineEnd: z.number(),
});

/** It holds no file's text: that is read again, from bytes that the ledger has just checked. */
export const keptMaterialSchema = z.object({
  policy: adaptivePlanSchema,
  depth: z.enum(DEPTHS),
  /** Every source file that the repository had. */
  sourceFiles: z.array(z.string()),
  library: z.array(z.tuple([z.string(), z.array(symbol)])),
  graph: z
    .object({
      functions: z.array(z.tuple([z.string(), z.array(z.tuple([z.number(), z.number()]))])),
      callers: z.array(z.tuple([z.string(), z.array(z.tuple([z.string(), z.number()]))])),
    })
    .default({ functions: [], callers: [] }),
  brief: z.object({ notes: z.array(z.string()), slices }).optional(),
  secrets: z
    .array(z.object({ file: z.string(), start: z.int(), end: z.int(), isUsed: z.boolean() }))
    .default([]),
  chunks: z.record(
    z.string(),
    z.object({
      findings: z.array(findingSchema),
      leads,
      parts: z.array(part).optional(),
      slices,
      context: slices,
    }),
  ),
});
export type KeptMaterial = z.output<typeof keptMaterialSchema>;

/** Works out, once, all that any task of the run can need. */
export async function keepMaterial(
  run: Run,
  { setting, secrets, graph, context }: ReviewMaterial,
  sourceFiles: string[],
): Promise<KeptMaterial> {
  const { library, policy, depth, brief } = setting;
  const chunks: Record<string, unknown> = {};
  for (const { id, files } of run.chunks) {
    const parts = setting.parts?.(id);
    chunks[id] = {
      findings: setting.findings(id),
      leads: setting.leads(id).map((lead) => ({ ...lead, places: finite(lead.places) })),
      parts,
      slices: finite(setting.slices(id)),
      context: depth === 'findings' || parts ? [] : finite(await context({ id, files })),
    };
  }
  const symbols = library.paths.map((path) => [path, library.symbols(path)]);
  return keptMaterialSchema.parse({
    policy,
    depth,
    sourceFiles,
    library: symbols,
    graph,
    brief,
    secrets,
    chunks,
  });
}

/** JSON has no Infinity. */
function finite(some: readonly Slice[]): Slice[] {
  return some.map((slice) => ({ ...slice, end: Math.min(slice.end, Number.MAX_SAFE_INTEGER) }));
}

export function restoreMaterial(kept: KeptMaterial, snapshot: Snapshot): ReviewMaterial {
  const { policy, depth, brief, chunks } = kept;
  const symbols = new Map(kept.library);
  const read = (path: string): string | undefined => {
    const result = snapshot.read(path);
    return result.ok ? decode(result.bytes).text : undefined;
  };
  const mask = repositoryMask(kept.secrets, read);
  const texts = new Map<string, LineMap>();
  const text = (path: string): LineMap | undefined => {
    const written = symbols.has(path) && !texts.has(path) ? read(path) : undefined;
    if (written !== undefined) {
      texts.set(path, new LineMap(textToReview(path, written, mask(written, path))));
    }
    return texts.get(path);
  };
  return {
    root: snapshot.root,
    context: ({ id }) => Promise.resolve(chunks[id]?.context ?? []),
    setting: {
      ...{ policy, depth, brief, unseenReads: true },
      ...ledgerTests(mask),
      library: {
        ...{ paths: [...symbols.keys()], text, symbols: (path) => symbols.get(path) ?? [] },
        ...readingGraph(kept.graph),
      },
      findings: (id) => chunks[id]?.findings ?? [],
      leads: (id) => chunks[id]?.leads ?? [],
      parts: (id) => chunks[id]?.parts,
      slices: (id) => chunks[id]?.slices ?? [],
    },
  };
}
