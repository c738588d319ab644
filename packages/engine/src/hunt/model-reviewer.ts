import { BugHunterError, type ModelRole } from '@bug-hunter/contracts/internal';
import type { Host } from '../host.js';
import { MODEL } from '../hunters.js';
import { DEPTHS, type ReviewMaterial, type ReviewerOptions } from '../reviewer-options.js';
import type { Hunt, Means, Reviewer } from './hunt.js';
import { retrievedSlices, reviewSetting } from './review-material.js';
import { openReviewSession } from './review-session.js';

/** A model as Hunter, Skeptic and Referee. */
export function modelReviewer(settings: ReviewerOptions, { now }: Host): Reviewer {
  const { backEnd, depth, unseenReads = false, maxRetries, backoffMs, leaseMs } = settings;
  if (depth !== undefined && !DEPTHS.includes(depth)) {
    throw new BugHunterError('invalid-option', `depth is ${JSON.stringify(depth)}.`, {
      hint: `Give one of ${DEPTHS.join(', ')}.`,
    });
  }

  async function conduct(hunt: Hunt, { retriever, cache, driving }: Means): Promise<void> {
    const { run, repository, secrets, graph } = hunt;
    const material: ReviewMaterial = {
      root: repository.snapshot.root,
      setting: await reviewSetting(hunt, settings),
      secrets: secrets.places,
      graph,
      context: (chunk) => retrievedSlices(hunt, retriever, chunk),
    };
    const retries = { maxRetries, backoffMs, leaseMs, now };
    const session = openReviewSession(run, { ...material, cache, driving, ...retries });
    if (settings.conduct) return settings.conduct(session, material);
    if (run.resumed) session.review.requeue();
    await session.drive(backEnd);
  }

  const identity = (role: string): string => backEnd.identity(role as ModelRole);
  return { name: MODEL, unseenReads, settings, identity, conduct };
}
