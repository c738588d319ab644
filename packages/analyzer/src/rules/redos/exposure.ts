import type { Resolution } from '../../resolve/resolution.js';
import { onlyText, type Origin, type Policy } from '../../taint/policy.js';
import { SAFE } from '../../taint/state.js';
import type { Attack } from './attack.js';

/** Names of values that the calling program's own developer writes. */
const SETTING = /^(?:opt(?:ion)?s|config|settings|cwd|root)$|(?:dir|prefix|separator)$/i;
/** Every other remote source shares the 16 KB that a server allows for a request's head. */
const UNBOUNDED = new Set(['body', 'message']);
const ONE_LINE = new Set(['url', 'header', 'cookie', 'upload']);

/** Follows text whose length an attacker chooses, and that may repeat `pump` if one is given. */
export function lengthPolicy(
  { program, threats, patterns }: Resolution,
  pump?: string,
): Policy<'length', 'unbounded' | 'shaped'> {
  return {
    kind: 'match',
    vectors: { length: { samples: [''], live: /^/, needs: '' } },
    facts: {
      unbounded: 'Only a source with no limit on its length counts.',
      shaped: 'The text has matched a pattern from end to end.',
    },
    initial: (variety) => ['length', variety === 'unbounded' && 'unbounded'],
    check: (state, check) => {
      const { is, via } = check;
      if (check.is === 'matched' && via.length === 0 && !state.has('decoded')) {
        const repeatable = patterns.repeatable(check.pattern);
        if (!repeatable) return state;
        return [...(pump ?? '')].every((one) => repeatable.test(one)) ? state.with('shaped') : SAFE;
      }
      if (is === 'short') return via.includes('part') ? state : SAFE;
      return is === 'safe' || is === 'equal' || is === 'listed' ? undefined : state;
    },
    fromRemote(state, origin) {
      const isBounded = !UNBOUNDED.has(origin.row.channel) && !threats.takesAnyText(origin);
      return state.has('unbounded') && isBounded ? SAFE : onlyText(state, origin);
    },
    fromLibrary: (_, name, { node }) => !SETTING.test(name) && !SETTING.test(program.text(node)),
  };
}

/** A package that is imported within an application's repository is given what that application gives it. */
export function isPartOfApplication(
  { program, packages, entrances }: Resolution,
  { node }: Origin,
): boolean {
  const folder = packages.folderOf(node);
  const isOutside = (at: number): boolean => packages.folderOf(at) !== folder;
  return (
    folder !== '.' &&
    entrances.all.some(({ site }) => isOutside(site)) &&
    program.modules.some(({ base }) => isOutside(base) && packages.canImport(base, node))
  );
}

/** Polynomial growth takes a long text to hurt, which only some sources give to an attacker. */
export function doubtsOfHarm({ row }: Origin, attack: Attack, isOfLibrary: boolean): string[] {
  const { prefix, pump, suffix, degree } = attack;
  if (ONE_LINE.has(row.channel) && /[\n\r]/.test(prefix + pump + suffix)) {
    return ['Can this text hold a line break, which the attack needs?'];
  }
  if (degree === Infinity || isOfLibrary || UNBOUNDED.has(row.channel)) return [];
  if (degree > 2 && row.channel !== 'parameter' && row.channel !== 'upload') return [];
  return ['Can an attacker make this text tens of thousands of characters long?'];
}
