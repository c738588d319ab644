import { modelSchema, type ModelRow } from '@bug-hunter/analyzer';
import { compareText, readRepositoryJson, type Snapshot } from '@bug-hunter/contracts/internal';
import { z } from 'zod';
import { closed, routePattern, type Config } from '../config.js';

export const LEARNED_FILE = 'bug-hunter.learned.json';
export const POLICY_KEYS = ['public', 'role'] as const;
export const MOST_ENTRIES = 1000;
export const MOST_REASON_CHARACTERS = 300;

const reason = z
  .string()
  .max(MOST_REASON_CHARACTERS)
  .regex(/^[^\r\n]*$/, 'must be one line')
  .regex(/\S/, 'must not be blank');

export const learnedRowSchema = closed({ row: modelSchema, reason });
export const learnedPatternSchema = closed({ pattern: routePattern, reason });
const patterns = z.array(learnedPatternSchema).max(MOST_ENTRIES).default([]);

/** A model writes this file from the repository's text, so it is trusted less than the config. */
export const learnedSchema = closed({
  $schema: z.string().optional(),
  schemaVersion: z.literal(1),
  models: z.array(learnedRowSchema).max(MOST_ENTRIES).default([]),
  access: closed({ public: patterns, role: patterns }).prefault({}),
});
export type Learned = z.infer<typeof learnedSchema>;

export type Entry =
  | { list: 'models'; row: ModelRow; reason: string }
  | { list: (typeof POLICY_KEYS)[number]; pattern: string; reason: string };

export type TaughtConfig = Config & { learned?: Learned | undefined };

/** The root's learned file, if there is one. */
export function loadLearned(snapshot: Snapshot, name: string): Learned | undefined {
  const hint = 'Correct or remove the entry, or remove the file and run "bug-hunter learn" again.';
  const source = { name, code: 'invalid-config', hint };
  return readRepositoryJson(snapshot, LEARNED_FILE, learnedSchema, source);
}

export function entriesOf(learned: Learned | undefined): Entry[] {
  if (learned === undefined) return [];
  return [
    ...learned.models.map((one): Entry => ({ list: 'models', ...one })),
    ...POLICY_KEYS.flatMap((list) => learned.access[list].map((one): Entry => ({ list, ...one }))),
  ];
}

export function rowsOf(entries: readonly Entry[]): ModelRow[] {
  return entries.flatMap((one) => (one.list === 'models' ? [one.row] : []));
}

/** Equal for two entries that say the same, since the schema orders a row's fields. */
export function nameOf(entry: Entry): string {
  return entry.list === 'models'
    ? JSON.stringify(entry.row)
    : `${entry.list} ${JSON.stringify(entry.pattern)}`;
}

/** The names of the patterns and rows of the config and of the learned file. */
export function knownNames(config: Config, learned: Learned | undefined): string[] {
  const { models, access = {} } = taughtBy(config, entriesOf(learned));
  const patterns = POLICY_KEYS.flatMap((list) =>
    (access[list] ?? []).map((pattern) => nameOf({ list, pattern, reason: '' })),
  );
  return [...patterns, ...models.map((row) => JSON.stringify(row))];
}

/** The file with these entries too, in an order that does not depend on when each was learned. */
export function withEntries(earlier: Learned | undefined, added: readonly Entry[]): Learned {
  const all = [...entriesOf(earlier), ...added].sort((a, b) => compareText(nameOf(a), nameOf(b)));
  const under = (key: Entry['list']): Learned['access']['role'] =>
    all.flatMap((one) =>
      one.list === key && 'pattern' in one ? [{ pattern: one.pattern, reason: one.reason }] : [],
    );
  return {
    $schema: earlier?.$schema,
    schemaVersion: 1,
    models: all.flatMap((one) => ('row' in one ? [{ row: one.row, reason: one.reason }] : [])),
    access: { public: under('public'), role: under('role') },
  };
}

/** The config as if the team had written these entries in it. The config's own rows come first. */
export function taughtBy<Own extends Config>(config: Own, entries: readonly Entry[]): Own {
  const access: NonNullable<Config['access']> = {};
  for (const key of POLICY_KEYS) {
    const more = entries.flatMap((one) =>
      one.list === key && 'pattern' in one ? one.pattern : [],
    );
    const own = config.access?.[key];
    if (own || more.length > 0) access[key] = [...(own ?? []), ...more];
  }
  return {
    ...config,
    models: [...config.models, ...rowsOf(entries)],
    access: Object.keys(access).length > 0 ? access : config.access,
  };
}
