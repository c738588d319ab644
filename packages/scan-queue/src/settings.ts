import { dirname, resolve } from 'node:path';
import { z } from 'zod';
import { readJsonFile, validateInput, invalidInput } from '@bug-hunter/contracts/internal';
import { allowedOrigin } from './allowed-hosts.js';
import { realFolder } from './allowed-paths.js';
import { nameSchema } from './request.js';

const positive = z.int().min(1);
const words = z.string().min(1);
const dollars = z.number().min(0);

const hostSchema = words.refine(
  (entry) => allowedOrigin(entry) !== undefined,
  'must be HOST, HOST:PORT or http://HOST:PORT, with no path or wildcard',
);

const pacing = {
  concurrency: positive.max(64).optional(),
  timeoutMs: positive.optional(),
  maxRetries: z.int().min(0).optional(),
  backoffMs: z.int().min(0).optional(),
  /** For each variable that the worker gets, the variable of the service that holds its value. */
  env: z.record(words, words).default({}),
};

const commandSchema = z.strictObject({ type: z.literal('command'), command: words, ...pacing });

const modelSchema = z.strictObject({
  type: z.literal('model'),
  model: words,
  baseUrl: z.url().optional(),
  depth: z.enum(['routes', 'full', 'findings']).optional(),
  maxOutputTokens: z.int().min(16).optional(),
  reasoningEffort: z.enum(['low', 'medium', 'high']).optional(),
  maxCostUsd: dollars.optional(),
  maxTotalTokens: positive.optional(),
  /** Dollars per million tokens. */
  price: z.strictObject({ input: dollars, output: dollars }).optional(),
  ...pacing,
});

export const settingsSchema = z.strictObject({
  schemaVersion: z.literal(1).default(1),
  allowPaths: z.array(words).default([]),
  /** `HOST` or `HOST:PORT` for https; `http://HOST:PORT` for plain http. */
  allowHosts: z.array(hostSchema).default([]),
  limits: z
    .strictObject({
      maxQueued: positive.default(10_000),
      timeoutMs: positive.max(2 ** 31 - 1).default(30 * 60_000),
      memoryMb: z.int().min(64).default(4096),
      cloneMb: positive.default(1024),
      /** How far scans yield the CPU to other processes. At 0 they do not. */
      niceness: z.int().min(0).max(19).default(10),
      /** Starts of one scan that may end with the death of their worker. */
      maxAttempts: positive.max(100).default(3),
    })
    .prefault({}),
  workers: z
    .record(nameSchema, z.discriminatedUnion('type', [commandSchema, modelSchema]))
    .default({}),
  verifications: z
    .record(nameSchema, z.strictObject({ plan: words, sandbox: z.boolean().optional() }))
    .default({}),
});
export type SettingsInput = z.input<typeof settingsSchema>;
export type Settings = z.output<typeof settingsSchema>;

const SOURCE = { code: 'invalid-settings', hint: 'Correct the settings and start again.' };

function withPathsFrom(folder: string, settings: Settings): Settings {
  const absolute = (path: string): string => resolve(folder, path);
  for (const one of Object.values(settings.verifications)) one.plan = absolute(one.plan);
  return { ...settings, allowPaths: settings.allowPaths.map(absolute) };
}

export async function checkSettings(input: SettingsInput = {}): Promise<Settings> {
  const source = { ...SOURCE, name: 'The settings object' };
  const settings = withPathsFrom('.', validateInput(input, settingsSchema, source));
  for (const path of settings.allowPaths) {
    if (await realFolder(path)) continue;
    throw invalidInput({ ...SOURCE, name: `The allowed path ${path}` }, 'is not a folder.');
  }
  return settings;
}

/** Reads the operator's settings file. Paths in it start from its folder. */
export function readSettings(file: string): Settings {
  return withPathsFrom(dirname(file), readJsonFile(file, settingsSchema, SOURCE));
}
