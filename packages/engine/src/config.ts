import { RULES, modelSchema, type RuleDescription } from '@bug-hunter/analyzer';
import { BugHunterError, patternMistake, type Snapshot } from '@bug-hunter/contracts/internal';
import { resolveScope } from '@bug-hunter/sources';
import { z } from 'zod';
import { FAIL_ON } from './verdict.js';

export const CONFIG_FILE = 'bug-hunter.config.json';

const MOST_FILE_BYTES = 16 * 1024 * 1024;

const NO_FILES: Snapshot = {
  root: '',
  entries: [],
  read: () => ({ ok: false, reason: 'missing', detail: 'no files' }),
  hash: () => ({ ok: false, reason: 'missing', detail: 'no files' }),
};

const glob = z.string().superRefine((pattern, context) => {
  try {
    resolveScope(NO_FILES, { include: [pattern] });
  } catch (error) {
    if (!BugHunterError.is(error)) throw error;
    context.addIssue({ code: 'custom', message: `${error.message} ${error.hint ?? ''}`.trim() });
  }
});

export const routePattern = z
  .string()
  .max(500)
  .superRefine((pattern, context) => {
    const message = patternMistake(pattern);
    if (message !== undefined) context.addIssue({ code: 'custom', message });
  });
const routePatterns = z.array(routePattern).max(1000);

const filePath = z
  .string()
  .min(1)
  .max(1000)
  .refine((path) => !/^\w{2,}:/.test(path), 'must be the path of a file: no URL is fetched');

/** Like `z.strictObject`, but the error also says which keys there are. */
export function closed<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error(issue) {
      if (issue.code !== 'unrecognized_keys') return undefined;
      const unknown = issue.keys.map((key) => JSON.stringify(key.slice(0, 80))).join(', ');
      return `unknown key ${unknown} (known: ${Object.keys(shape).join(', ')})`;
    },
  });
}

/** The scanned repository writes this file, so no field may ever name a command, host or key. */
export const configSchema = closed({
  $schema: z.string().optional(),
  schemaVersion: z.literal(1).optional(),
  extends: z.union([filePath, z.array(filePath)], 'must be a path, or a list of paths').optional(),
  include: z.array(glob).default([]),
  exclude: z.array(glob).default([]),
  rules: closed(Object.fromEntries(RULES.map(({ id }) => [id, z.boolean().optional()]))).default(
    {},
  ),
  models: z.array(modelSchema).default([]),
  access: closed({ public: routePatterns.optional(), role: routePatterns.optional() }).optional(),
  allowNewSuppressions: z.boolean().optional(),
  thresholds: closed({
    failOn: z.enum(FAIL_ON).optional(),
    chunkSize: z.int().min(1).max(30).optional(),
    maxSourceTokens: z.int().min(1).optional(),
    maxFileBytes: z.int().min(1).max(MOST_FILE_BYTES).optional(),
  }).default({}),
});
export type Config = z.infer<typeof configSchema>;

/** The rules that the config file switches on or off. */
export function ruleSwitches({ rules }: Config): Record<string, boolean> {
  return Object.fromEntries(
    Object.entries(rules).flatMap(([id, on]) => (on === undefined ? [] : [[id, on]])),
  );
}

/** The rules that run under this config. */
export function activeRules({ rules }: Config): RuleDescription[] {
  return RULES.filter(({ id, offByDefault }) => rules[id] ?? !offByDefault);
}
