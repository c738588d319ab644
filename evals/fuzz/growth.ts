import type { Measured } from './capped-thread.js';
import type { Project } from './examine.js';
import type { Shape } from './shapes/shape.js';

const STEP = 4;
/** Halfway between linear and quadratic growth, for an input that is `STEP` times as large. */
const MAX_RATIO = 8;
/** Below this, the compiler and the collector decide the ratio. */
const NOISE_SECONDS = 0.6;

export interface Trial {
  project: Project;
  faults: string[];
}

/** Tries a shape at its limit, beyond it, and at a smaller size to see how the time grows. */
export async function tryShape(
  shape: Shape,
  size: number,
  examine: (project: Project) => Promise<Measured>,
): Promise<Trial> {
  const within = Math.min(size, shape.limit || size);
  const project = shape.make(within);
  const { faults, isRefused, seconds } = await examine(project);
  if (isRefused && shape.limit > 0) faults.push(`refused at size ${within}`);
  if (faults.length === 0 && seconds > NOISE_SECONDS) {
    const small = await examine(shape.make(Math.ceil(within / STEP)));
    if (seconds > small.seconds * MAX_RATIO) {
      faults.push(
        `${small.seconds.toFixed(2)} s grows to ${seconds.toFixed(2)} s at ${STEP} times the size`,
      );
    }
  }
  if (faults.length > 0 || within === size) return { project, faults };
  const beyond = shape.make(Math.min(size, within * STEP));
  return { project: beyond, faults: (await examine(beyond)).faults };
}
