import { readJsonFile, validateInput, invalidInput } from '@bug-hunter/contracts/internal';
import { z } from 'zod';
import { CWES_BY_CLASS } from './classes.js';
import { PLANTED } from './plants.js';

// Names and commits become paths and Git arguments.
const NAME = String.raw`\w[\w.-]*`;
const id = z.string().regex(new RegExp(`^${NAME}$`), 'may hold letters, digits, _, . and -');
const repo = z.string().regex(new RegExp(`^${NAME}/${NAME}$`), 'must look like OWNER/NAME');
const commit = z.string().regex(/^[0-9a-f]{40}$/, 'must be 40 hex digits');

const fixSchema = z
  .object({
    id,
    repo,
    class: z.string().min(1),
    vulnerableCommit: commit,
    fixedCommit: commit,
    locations: z.array(z.object({ file: z.string().min(1), line: z.int().min(1) })).min(1),
  })
  .transform(({ vulnerableCommit, ...rest }) => ({ ...rest, commit: vulnerableCommit }));

const line = z.int().min(1);
const inTree = z
  .string()
  .regex(/^(?![/\\]|(?:.*[/\\])?\.(?:\.|git)(?:[/\\]|$))./, 'must be in the tree');

const patchedSchema = z
  .object({
    id,
    repo,
    class: z.enum(Object.keys(CWES_BY_CLASS)),
    language: z.string().min(1),
    vulnerableCommit: commit,
    locations: z.array(z.object({ file: inTree, line, endLine: line.optional() })).min(1),
  })
  .transform(({ vulnerableCommit, ...rest }) => ({ ...rest, commit: vulnerableCommit }));

const maintainedSchema = z
  .object({ repo, commit, nonTestLines: z.int().min(0) })
  .transform((item) => ({ ...item, id: item.repo.replace('/', '+') }));

const labelSchema = z
  .object({
    file: z.string().min(1),
    start: z.int().min(1),
    end: z.int().min(1),
    cwes: z.array(z.string().regex(/^CWE-\d+$/, 'must look like CWE-79')),
    class: z.string().min(1),
    vulnerable: z.boolean(),
  })
  .refine(({ start, end }) => start <= end, { path: ['end'], error: 'must not be before start' })
  .refine(({ vulnerable, cwes }) => !vulnerable || cwes.length > 0, {
    path: ['cwes'],
    error: 'must name a CWE, or no finding could match',
  });

const labelledSchema = z.object({ id, repo, commit, labels: z.array(labelSchema) });

const editSchema = z.object({
  file: inTree,
  after: z.int().min(0),
  text: z.string().endsWith('\n', 'must end with a line break'),
});

const plantedSchema = z
  .object({ repo, commit, language: z.string().min(1), edits: z.array(editSchema) })
  .refine(({ edits }) => edits.some(({ text }) => PLANTED.test(text)), {
    path: ['edits'],
    error: 'must mark a sink with "planted CWE-n"',
  })
  .transform((item) => ({ ...item, id: item.repo.replace('/', '+') }));

const routeSchema = z
  .object({
    /** None for a procedure. */
    method: z
      .string()
      .regex(/^[A-Z]+$/, 'must be in capitals')
      .nullish(),
    path: z.string().min(1),
    file: z.string().min(1),
    line: z.int().min(1),
    endLine: z.int().min(1),
    access: z.enum(['public', 'user', 'role']),
  })
  .refine(({ line, endLine }) => line <= endLine, {
    path: ['endLine'],
    error: 'must not be before line',
  });

const routedSchema = z
  .object({ repo, commit, language: z.string().min(1), routes: z.array(routeSchema).min(1) })
  .transform((item) => ({ ...item, id: item.repo.replace('/', '+') }));

const position = z.tuple([line, z.int().min(1)]);
/** `to` is just past the range. */
const cutSchema = z.object({ from: position, to: position, text: z.string().optional() });

const removalSchema = z
  .object({
    ...{ id, repo, commit, language: z.string().min(1) },
    kind: z.enum(['guard', 'owner']),
    file: inTree,
    cuts: z.array(cutSchema).min(1),
    /** One that the removal opens, with the lines of its handler. */
    route: z.object({
      method: z.string().optional(),
      path: z.string().min(1),
      file: inTree,
      line,
      endLine: line,
    }),
  })
  .transform(({ file, cuts, ...rest }) => ({ ...rest, removal: { file, cuts } }));

export type RemovalCase = z.output<typeof removalSchema>;
export type Removal = RemovalCase['removal'];
export type LabelledRoute = z.output<typeof routeSchema>;
export type RoutedCase = z.output<typeof routedSchema>;
export type Edit = z.output<typeof editSchema>;
export type PlantedCase = z.output<typeof plantedSchema>;
export type LabelledCase = z.output<typeof labelledSchema>;
export type FixCase = z.output<typeof fixSchema> & { heldAside: boolean };
export type PatchedCase = z.output<typeof patchedSchema>;
export type MaintainedCase = z.output<typeof maintainedSchema>;

/** What the runner needs of a case of any kind. */
export interface Case {
  id: string;
  repo: string;
  commit: string;
  /** What is inserted into the commit's files before they are scanned. */
  edits?: readonly Edit[];
  /** What a change takes out of the commit. That change is then what is scanned. */
  removal?: Removal;
  /** The only files to scan; by default all. */
  files?: readonly string[];
}

/** Another kind of manifest is a member here, and a `Study` in `studies.ts`. */
export type Manifest =
  | { kind: 'fixes'; cases: FixCase[] }
  | { kind: 'patched'; cases: PatchedCase[] }
  | { kind: 'maintained'; cases: MaintainedCase[] }
  | { kind: 'planted'; cases: PlantedCase[] }
  | { kind: 'removals'; cases: RemovalCase[] }
  | { kind: 'routed'; cases: RoutedCase[] }
  | { kind: 'labelled'; cases: LabelledCase[] };

/** The first case's fields tell the kind. */
export function readManifest(file: string): Manifest {
  const source = { name: file, hint: 'See the manifest shapes in evals/README.md.' };
  const rows = readJsonFile(file, z.array(z.looseObject({})).min(1), source);
  const first = rows[0] ?? {};
  let manifest: Manifest;
  if ('locations' in first && 'kind' in first) {
    manifest = { kind: 'patched', cases: validateInput(rows, z.array(patchedSchema), source) };
  } else if ('locations' in first) {
    const cases = validateInput(rows, z.array(fixSchema), source);
    manifest = {
      kind: 'fixes',
      cases: cases.map((item, index) => ({ ...item, heldAside: index % 3 === 2 })),
    };
  } else if ('labels' in first) {
    manifest = { kind: 'labelled', cases: validateInput(rows, z.array(labelledSchema), source) };
  } else if ('edits' in first) {
    manifest = { kind: 'planted', cases: validateInput(rows, z.array(plantedSchema), source) };
  } else if ('cuts' in first) {
    manifest = { kind: 'removals', cases: validateInput(rows, z.array(removalSchema), source) };
  } else if ('routes' in first) {
    manifest = { kind: 'routed', cases: validateInput(rows, z.array(routedSchema), source) };
  } else if ('nonTestLines' in first) {
    manifest = {
      kind: 'maintained',
      cases: validateInput(rows, z.array(maintainedSchema), source),
    };
  } else {
    throw invalidInput(
      source,
      'has an unknown shape: [0] needs "locations", "labels", "edits", "cuts", "routes" or "nonTestLines"',
    );
  }
  const ids = manifest.cases.map((item) => item.id);
  const repeated = ids.find((item, index) => ids.indexOf(item) < index);
  if (repeated) throw invalidInput(source, `lists ${repeated} twice`);
  return manifest;
}
