import { FRONTS, OPERATORS, hasOperator, inputsFor, isClosed, textsIn, works } from './attacks.js';
import { BEHAVIOURS } from './behaviours.js';
import type { Says } from './claims.js';
import type { Outcome, Probe } from './probe.js';

/** The inputs that test a claim, and what their outcomes hold against it. */
export interface Trial {
  inputs: unknown[];
  faults(outcomeOf: (input: unknown) => Outcome): string[];
}

const show = (value: unknown): string => JSON.stringify(value);
const isTrue = (outcome: Outcome): boolean => 'value' in outcome && Boolean(outcome.value);

function ofBehaviour(test: string): Trial {
  const cases = BEHAVIOURS[test];
  if (!cases) return { inputs: [], faults: () => [`nothing says how "${test}" behaves`] };
  return {
    inputs: cases.map(([input]) => input),
    faults: (outcomeOf) =>
      cases
        .filter(([input, verdict]) => isTrue(outcomeOf(input)) !== verdict)
        .map(([input]) => `unlike "${test}": ${show(input)} gives ${show(outcomeOf(input))}`),
  };
}

export function trialOf(says: Says, { accepts: given, dialect }: Probe): Trial {
  if (says.is === 'works-like') return ofBehaviour(says.test);
  const isCheck = says.is === 'admits';
  const accepts = given ?? ['abc'];
  const fronts = FRONTS.filter((front) => isClosed(front, says)).map((front) => ({
    front,
    inputs: front.attacks.flatMap((attack) =>
      inputsFor(attack, accepts, isCheck || given !== undefined),
    ),
  }));
  const operators =
    says.removes === undefined && (says.kinds?.includes('nosql') ?? true) ? OPERATORS : [];
  return {
    inputs: [...new Set([...accepts, ...operators, ...fronts.flatMap(({ inputs }) => inputs)])],
    faults(outcomeOf) {
      /** What goes on to the sink, if anything does. */
      const passed = (input: unknown): unknown[] => {
        const outcome = outcomeOf(input);
        if (!('value' in outcome)) return [];
        if (!isCheck) return [outcome.value];
        return isTrue(outcome) === says.verdict ? [input] : [];
      };
      const told = (input: unknown): string =>
        isCheck ? `admits ${show(input)}` : `${show(input)} gives ${show(passed(input)[0])}`;
      const refused = accepts.filter((input) => passed(input).length === 0);
      if (refused.length === accepts.length)
        return [`the probe takes no harmless input: ${show(outcomeOf(accepts[0]))}`];
      const operator = operators.find((input) => passed(input).some(hasOperator));
      return [
        ...(operator ? [`nosql: ${told(operator)}`] : []),
        ...fronts.flatMap(({ front, inputs }) => {
          const input = inputs.find((at) =>
            textsIn(passed(at)).some((text) => works(front, text, dialect)),
          );
          return input === undefined
            ? []
            : [`${front.policy.kind} in ${front.around}: ${told(input)}`];
        }),
      ];
    },
  };
}
