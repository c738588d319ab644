import { z } from 'zod';
import { compareText } from './text.js';

const line = z.number().int().min(1);

/**
 * A part of a file that was not fully analysed, although the rest was. With a `cause`, it is
 * instead the first of the places at which input is lost for one reason, and limits no file.
 */
export const gapSchema = z.object({
  file: z.string(),
  line: line.optional(),
  symbol: z.string().optional(),
  reason: z.enum([
    'parse-error',
    'over-budget',
    'unknown-construct',
    'unmodelled-call',
    'unresolved-call',
    'computed-call',
    'untyped-request',
    'unfilled-field',
    'no-entry-points',
    'unmounted-router',
  ]),
  detail: z.string(),
  /** The map was cut short here, so it may lack routes or their checks. */
  cutsMap: z.boolean().optional(),
  cause: z
    .object({
      /** What is not known: the route of a call or a field, a handler, or a package. */
      subject: z.string(),
      /** The lines that have this cause. `places` has the first 50. */
      count: z.number().int().min(1),
      /** The entry points whose input reaches one of them. */
      entryPoints: z.number().int().min(0),
      places: z.array(z.object({ file: z.string(), line })),
      /** What closes the gap, under `models` in the config file. None where no row can name it. */
      rows: z.array(z.record(z.string(), z.unknown())),
    })
    .optional(),
});
export type Gap = z.infer<typeof gapSchema>;

/** Whether a gap is in the list of entry points itself, and not on the way of their input. */
export function isGapOfMap({ reason }: Gap): boolean {
  return reason === 'no-entry-points' || reason === 'unmounted-router';
}

/** Orders the gaps that have a cause: those of the map, then by places and entry points together. */
export function bySize(a: Gap, b: Gap): number {
  const isServer = (gap: Gap): number => Number(isGapOfMap(gap));
  const size = ({ cause }: Gap): number => (cause ? cause.count + cause.entryPoints : 0);
  return isServer(b) - isServer(a) || size(b) - size(a) || compareText(a.detail, b.detail);
}

const fileOutcomeSchema = z.enum(['scanned', 'limited', 'skipped', 'not-analysed', 'failed']);
export type FileOutcome = z.infer<typeof fileOutcomeSchema>;

export const fileCoverageSchema = z.object({
  path: z.string(),
  outcome: fileOutcomeSchema,
  /** A stable kebab-case code such as `test`, `too-large` or `changed`. Only `scanned` has none. */
  reason: z.string().optional(),
  detail: z.string().optional(),
  language: z.string().optional(),
  /** In a page, a template or a notebook, those that hold code. Absent when it was never read. */
  lines: z.number().int().min(0).optional(),
  tokens: z.number().int().min(0).optional(),
  /** SHA-256 of the file's bytes. */
  hash: z.string().optional(),
  /** The hunters that hold evidence for `hash`. */
  hunters: z.array(z.string()).optional(),
  /** How much of the file lay before a model that gave a valid answer. Absent when none did. */
  modelRead: z.enum(['whole', 'part']).optional(),
});
export type FileCoverage = z.infer<typeof fileCoverageSchema>;
