import type { TraceStep } from '@bug-hunter/contracts/internal';

const MAX_STEPS: number = 7;
const KEPT_AT_EACH_END: number = 3;

interface LabelledStep {
  step: TraceStep;
  /** `source`, `step 1` or `sink`. */
  label: string;
}

export function labelledSteps(trace: readonly TraceStep[]): LabelledStep[] {
  const firstStep = trace[0]?.role === 'source' ? 0 : 1;
  return trace.map((step, index) => ({
    step,
    label: step.role === 'step' ? `step ${index + firstStep}` : step.role,
  }));
}

/** A long trace keeps its two ends, with the number of steps left out between them. */
export function foldedTrace(trace: readonly TraceStep[]): (LabelledStep | number)[] {
  const steps = labelledSteps(trace);
  if (steps.length <= MAX_STEPS) return steps;
  const folded = steps.length - 2 * KEPT_AT_EACH_END;
  return [...steps.slice(0, KEPT_AT_EACH_END), folded, ...steps.slice(-KEPT_AT_EACH_END)];
}
