import { z } from 'zod';
import { entryPointSchema, type EntryPoint } from './entry-point.js';

const { chain, inputs, stores, sinks, rights, records } = entryPointSchema.shape;
const positions = z.array(z.number().int().min(0));

/** Entry points as a report holds them: hundreds may share a middleware, which is written once. */
export const entryPointTableSchema = z.object({
  /** Each number is a position in the list of the same name in `entryPointParts`. */
  entryPoints: z.array(
    entryPointSchema.extend({
      chain: positions,
      inputs: positions,
      stores: positions,
      sinks: positions,
      rights: positions.optional(),
      records: positions.optional(),
    }),
  ),
  entryPointParts: z.object({ chain, inputs, stores, sinks, rights, records }),
});
export type EntryPointTable = z.infer<typeof entryPointTableSchema>;

type Parts = {
  [Name in keyof EntryPointTable['entryPointParts']]-?: NonNullable<EntryPoint[Name]>;
};

/** Gives the position of a part in `all`, and adds it there when it is new. */
function numbering<Part>(all: Part[]): (part: Part) => number {
  const known = new Map<string, number>();
  return (part) => {
    const key = JSON.stringify(part);
    const position = known.get(key) ?? all.push(part) - 1;
    known.set(key, position);
    return position;
  };
}

export function tabulateEntryPoints(all: readonly EntryPoint[]): EntryPointTable {
  const parts: Parts = {
    chain: [],
    inputs: [],
    stores: [],
    sinks: [],
    rights: [],
    records: [],
  };
  const stage = numbering(parts.chain);
  const input = numbering(parts.inputs);
  const store = numbering(parts.stores);
  const sink = numbering(parts.sinks);
  const right = numbering(parts.rights);
  const record = numbering(parts.records);
  const entryPoints = all.map(({ rights, records, ...one }) => ({
    ...one,
    chain: one.chain.map(stage),
    inputs: one.inputs.map(input),
    stores: one.stores.map(store),
    sinks: one.sinks.map(sink),
    ...(rights && { rights: rights.map(right) }),
    ...(records && { records: records.map(record) }),
  }));
  return { entryPoints, entryPointParts: parts };
}

/** A report's entry points, each whole. `undefined` for a report that has no map. */
export function entryPointsOf({
  entryPoints,
  entryPointParts: parts,
}: Partial<EntryPointTable>): EntryPoint[] | undefined {
  return entryPoints?.map(({ rights, records, ...one }) => ({
    ...one,
    chain: one.chain.flatMap((at) => parts?.chain[at] ?? []),
    inputs: one.inputs.flatMap((at) => parts?.inputs[at] ?? []),
    stores: one.stores.flatMap((at) => parts?.stores[at] ?? []),
    sinks: one.sinks.flatMap((at) => parts?.sinks[at] ?? []),
    ...(rights && { rights: rights.flatMap((at) => parts?.rights?.[at] ?? []) }),
    ...(records && { records: records.flatMap((at) => parts?.records?.[at] ?? []) }),
  }));
}
