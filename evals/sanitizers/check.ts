import type { Claim } from './claims.js';
import type { Evaluate, Job, Probe } from './probe.js';
import { targetOf } from './routes.js';
import { trialOf } from './trials.js';

export interface Verdict {
  route: string;
  /** `absent`: the row's packages and names are crossed, and this pair does not exist. */
  is: 'holds' | 'wrong' | 'absent' | 'result of a sink' | 'explained';
  notes: string[];
}

interface Run {
  claim: Claim;
  probe: Probe;
  route: string;
  call: string;
}

/** The calls that test each claim. A route that ends in `*` stands for the names that the library has. */
function runsOf(claims: readonly Claim[], evaluate: Evaluate): Run[] {
  const runs = claims.flatMap((claim) =>
    claim.probes
      .filter(({ reason }) => reason === undefined)
      .flatMap((probe) =>
        [probe.call ?? 'f(x)'].flat().map((call) => ({ claim, probe, route: claim.route, call })),
      ),
  );
  const open = runs.filter(({ route }) => route.endsWith('.*'));
  const listings = evaluate(
    open.map(({ route, probe }): Job => {
      return { ...targetOf(route.slice(0, -2)), call: probe.names ?? '[]', inputs: [null] };
    }),
  );
  return runs.flatMap((run) => {
    if (!open.includes(run)) return run;
    const [listing] = listings[open.indexOf(run)] ?? [];
    const names = listing && 'value' in listing ? (listing.value as string[]) : [];
    if (names.length === 0)
      throw new Error(`The probe of ${run.route} lists no names: ${JSON.stringify(listing)}`);
    return names.map((name) => ({ ...run, route: run.route.slice(0, -1) + name }));
  });
}

/** A pair may be absent, but each name of a row must exist in one of its packages. */
function isMisspelt(run: Run, present: readonly Run[]): boolean {
  const nameOf = ({ route }: Run): string => targetOf(route).name.toLowerCase();
  return !present.some(
    (other) => other.claim.row === run.claim.row && nameOf(other) === nameOf(run),
  );
}

/** Feeds the real functions the attacks that the claims call harmless. */
export function check(claims: readonly Claim[], evaluate: Evaluate): Verdict[] {
  const runs = runsOf(claims, evaluate).map((run) => ({
    ...run,
    ...trialOf(run.claim.says, run.probe),
  }));
  const replies = evaluate(
    runs.map(({ route, call, inputs }) => ({ ...targetOf(route), call, inputs })),
  );
  const present = runs.filter((_, at) => replies[at]);
  const tried = runs.map((run, at): Verdict => {
    const { route, call, inputs } = run;
    const reply = replies[at];
    if (!reply) {
      return isMisspelt(run, present)
        ? { route, is: 'wrong', notes: ['the library has no such function'] }
        : { route, is: 'absent', notes: [] };
    }
    const outcomes = new Map(inputs.map((input, index) => [input, reply[index]]));
    const faults = run.faults((input) => outcomes.get(input) ?? { error: 'no reply' });
    return { route, is: faults.length > 0 ? 'wrong' : 'holds', notes: [call, ...faults] };
  });
  const untried = claims.flatMap(({ route, probes, isOfSink }): Verdict[] => {
    if (probes.length === 0) return isOfSink ? [{ route, is: 'result of a sink', notes: [] }] : [];
    return probes.flatMap(({ reason }) =>
      reason ? { route, is: 'explained', notes: [reason] } : [],
    );
  });
  return [...tried, ...untried];
}
