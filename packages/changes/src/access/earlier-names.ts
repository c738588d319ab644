import type { EntryPoint } from '@bug-hunter/contracts';
import { namesOnlyIn } from './losses.js';
import type { RenamedNames } from './renamed-names.js';

type Named = readonly { name: string }[] | undefined;

/** A later route with the names that its checks had before, so that only real differences are left. */
export function withEarlierNames(
  was: EntryPoint,
  now: EntryPoint,
  names: () => RenamedNames,
): EntryPoint {
  const renamedIn = (earlier: Named, later: Named): Map<string, string> => {
    const lost = namesOnlyIn(earlier, later);
    return new Map(
      namesOnlyIn(later, earlier).flatMap((name) => {
        const old = lost.find((one) => names().isSame(one, name));
        return old === undefined ? [] : [[name, old] as const];
      }),
    );
  };
  const stages = renamedIn(was.chain, now.chain);
  const renamed = renamedIn(was.rights, now.rights);
  if (stages.size + renamed.size === 0) return now;
  const chain = now.chain.map((one) => ({ ...one, name: stages.get(one.name) ?? one.name }));
  let rights = (now.rights ?? []).map((one) => ({
    ...one,
    name: renamed.get(one.name) ?? one.name,
  }));
  // A stage may count as a right for its name alone, and so on one side only.
  for (const [name, old] of stages) {
    const had = (was.rights ?? []).filter((right) => isOf(right, old));
    const has = rights.filter((right) => isOf(right, name) || isOf(right, old));
    if (has.length === 0) rights.push(...had);
    else if (had.length === 0) rights = rights.filter((right) => !has.includes(right));
  }
  return { ...now, chain, rights };
}

/** A right's name is that of its stage, and then its arguments. */
function isOf({ name }: { name: string }, stage: string): boolean {
  return name === stage || name.startsWith(`${stage} `);
}
