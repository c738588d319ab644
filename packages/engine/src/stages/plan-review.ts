import { editedLines } from '@bug-hunter/changes/internal';
import { BugHunterError, type EntryPointRef } from '@bug-hunter/contracts/internal';
import { createTokenCounter } from '@bug-hunter/sources';
import { planRoutes } from '../by-route/plan.js';
import type { Change } from '../by-route/units.js';
import type { Known } from '../hunt/hunt.js';
import type { Depth, ReviewerOptions } from '../reviewer-options.js';
import type { Policy } from './choose-policy.js';
import { packInOrder, type Plan } from './plan-chunks.js';
import type { Reference } from './prepare-comparison.js';

/** Opens a run at the depth of its review. Given none, a resume goes on with a run that reads every file. */
export async function openAtDepth<T>(
  reviewer: Pick<ReviewerOptions, 'depth'> | undefined,
  { profile }: Policy,
  open: (depth: Depth | undefined) => Promise<T>,
): Promise<T> {
  if (reviewer === undefined || reviewer.depth !== undefined) return open(reviewer?.depth);
  if (profile === 'assurance') return open('full');
  try {
    return await open('routes');
  } catch (error) {
    if (!BugHunterError.is(error) || error.code !== 'settings-changed') throw error;
    return open('full').catch(() => Promise.reject(error));
  }
}

/** Packs the chunks anew for a review by entry point: handlers, then what is read by file, then the rest. */
export async function planByRoute(
  plan: Plan,
  known: Known,
  reference: Reference | undefined,
  keepsOrder: boolean,
): Promise<Plan> {
  const { policy, diff, order: files } = plan;
  const { maxTokens: calleeTokens, dependencyHops } = policy.retrievalPolicy;
  const counter = await createTokenCounter();
  try {
    const routes = planRoutes({
      ...{ analysis: known.analysis, library: known.library, files, keepsOrder },
      // The ways to queries, checks and dangerous calls are followed at any depth.
      limits: {
        hops: Math.max(0, dependencyHops - 1),
        calleeTokens,
        maxTokens: policy.packing.maxSourceTokens ?? Infinity,
      },
      change: reference && changeOf(reference),
      countTokens: counter.count,
    });
    if (routes === undefined) return plan;
    const read = [...routes.units].map(([path, units]) => ({
      path,
      tokens: units.reduce((sum, { tokens }) => sum + tokens, 0),
    }));
    const others = files.filter(({ path }) => !routes.units.has(path));
    const whole = others.filter(({ path }) => !routes.mapped.has(path));
    // Files with something to decide go together, and so share tasks.
    const { claims, hypotheses } = known.analysis;
    const doubted = new Set([...claims, ...hypotheses].map(({ file }) => file));
    const rest = others
      .flatMap(({ path }) => (routes.mapped.has(path) ? { path, tokens: 0 } : []))
      .sort((a, b) => Number(doubted.has(b.path)) - Number(doubted.has(a.path)));
    const groups = [whole, rest].flatMap((some: readonly { path: string; tokens: number }[]) =>
      [true, false].map((is) =>
        some.filter(({ path }) => (diff?.touched.has(path) ?? true) === is),
      ),
    );
    return { ...plan, routes, chunks: packInOrder([read, ...groups], policy) };
  } finally {
    counter.close();
  }
}

function changeOf({ base, entryPoints }: Reference): Change | undefined {
  if (!base) return undefined;
  const nameOf = ({ kind, method, path }: EntryPointRef): string => `${kind} ${method} ${path}`;
  const listed = new Set(entryPoints.map(nameOf));
  return { edited: editedLines(base), lists: (one) => listed.has(nameOf(one)) };
}
