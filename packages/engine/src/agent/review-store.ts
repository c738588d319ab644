import { mkdirSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { PROFILE_CHOICES } from '@bug-hunter/adaptive-policy/internal';
import { BugHunterError, readJsonFile } from '@bug-hunter/contracts';
import { compareText, openStateFolder, replaceFile } from '@bug-hunter/contracts/internal';
import { unlessThrown } from '@bug-hunter/contracts/internal';
import { listRuns } from '@bug-hunter/core-state';
import { contains } from '@bug-hunter/subprocess';
import { z } from 'zod';
import { DEPTHS } from '../reviewer-options.js';
import { FAIL_ON } from '../verdict.js';
import type { AgentPlace } from './api.js';

const HEADER = '.review.json';
const CONTEXT = '.context.json';
const DAMAGED = { code: 'review-damaged', hint: 'This review cannot go on. Start a new one.' };

const texts = z.array(z.string()).readonly().optional();

/** The options of the scan that the review belongs to. */
export const keptOptionsSchema = z.object({
  cwd: z.string(),
  confineTo: z.string().optional(),
  paths: texts,
  config: z.string().optional(),
  include: texts,
  exclude: texts,
  threads: z.int().optional(),
  outDir: z.string().or(z.literal(false)).optional(),
  base: z.string().optional(),
  failOn: z.enum(FAIL_ON).optional(),
  strict: z.boolean().optional(),
  maxSourceTokens: z.int().optional(),
  depth: z.enum(DEPTHS).optional(),
  adaptiveProfile: z.enum(PROFILE_CHOICES).optional(),
});
export type KeptOptions = z.infer<typeof keptOptionsSchema>;

const headerSchema = z.object({
  /** Any version is listed, so that a newer review is refused rather than passed over. */
  schemaVersion: z.int().min(1),
  toolVersion: z.string(),
  run: z.string().regex(/^\w[\w.-]*$/),
  root: z.string(),
  startedAt: z.number(),
  snapshotDigest: z.string(),
  options: keptOptionsSchema,
});
export type ReviewHeader = z.infer<typeof headerSchema>;

/** What a later process needs beside the ledger, so that it reads and parses nothing again. */
export class ReviewStore {
  readonly stateDir: string;
  private readonly folder: string;

  constructor(private readonly place: AgentPlace) {
    const { cwd, stateDir, env = {} } = place;
    this.stateDir = openStateFolder(stateDir && resolve(cwd, stateDir), env, []);
    this.folder = join(this.stateDir, 'agent-reviews');
  }

  /** The header goes last, so a review that is listed has its context. */
  save(header: ReviewHeader, context: unknown): void {
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      replaceFile(join(this.folder, header.run + CONTEXT), JSON.stringify(context));
      replaceFile(join(this.folder, header.run + HEADER), JSON.stringify(header));
    } catch (cause) {
      throw new BugHunterError('state-unwritable', `Cannot write in ${this.folder}: ${cause}`, {
        hint: 'Free some space, or choose a state folder that you can write to.',
        cause,
      });
    }
  }

  context<Schema extends z.ZodType>({ run }: ReviewHeader, schema: Schema): z.output<Schema> {
    return readJsonFile(join(this.folder, run + CONTEXT), schema, DAMAGED);
  }

  /** Newest first. A confined caller sees only those that read nothing outside its folder. */
  reachable(): ReviewHeader[] {
    const { cwd, confineTo } = this.place;
    const bound = confineTo && realpathSync.native(resolve(cwd, confineTo));
    return this.headers()
      .filter(({ root }) => !bound || contains(bound, root))
      .sort((a, b) => b.startedAt - a.startedAt || compareText(b.run, a.run));
  }

  /** The newest review that was started in this folder, or whose root holds it. */
  newestHere(): ReviewHeader | undefined {
    const here = realpathSync.native(this.place.cwd);
    return this.reachable().find(
      ({ root, options }) => options.cwd === here || contains(root, here),
    );
  }

  /** Forgets the reviews whose ledgers were pruned. */
  prune(): void {
    const { stateDir } = this;
    for (const { run, root } of this.headers()) {
      if (listRuns({ stateDir, root }).some(({ id }) => id === run)) continue;
      for (const kind of [CONTEXT, HEADER]) rmSync(join(this.folder, run + kind), { force: true });
    }
  }

  private headers(): ReviewHeader[] {
    const names = unlessThrown(() => readdirSync(this.folder)) ?? [];
    // One damaged file must not block the reviews of every other repository.
    const read = (name: string): ReviewHeader | undefined =>
      unlessThrown(() => readJsonFile(join(this.folder, name), headerSchema));
    return names.filter((name) => name.endsWith(HEADER)).flatMap((name) => read(name) ?? []);
  }
}
