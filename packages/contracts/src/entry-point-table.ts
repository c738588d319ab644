import { z } from 'zod';
import { entryPointSchema, type EntryPoint } from './entry-point.js';
import { remember } from './remember.js';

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

export function tabulateEntryPoints(all: readonly EntryPoint[]): EntryPointTable {
  const parts: Parts = {
    chain: [],
    inputs: [],
    stores: [],
    sinks: [],
    rights: [],
    records: [],
  };
  const known = new Map<string, number>();
  // A part that is new is added to its list.
  const positionsIn = <Part>(list: Part[], name: keyof Parts, some: Part[]): number[] =>
    some.map((part) => remember(known, name + JSON.stringify(part), () => list.push(part) - 1));
  const entryPoints = all.map(({ rights, records, ...one }) => ({
    ...one,
    chain: positionsIn(parts.chain, 'chain', one.chain),
    inputs: positionsIn(parts.inputs, 'inputs', one.inputs),
    stores: positionsIn(parts.stores, 'stores', one.stores),
    sinks: positionsIn(parts.sinks, 'sinks', one.sinks),
    ...(rights && { rights: positionsIn(parts.rights, 'rights', rights) }),
    ...(records && { records: positionsIn(parts.records, 'records', records) }),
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
