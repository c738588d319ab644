import { everyPlace, invalidOption, type Report } from '@bug-hunter/contracts/internal';
import { firstFew } from './coverage.js';

const SHORTEST_START = 4;

interface Named {
  id: string;
  /** The ids of its places, or what it is that cannot be named. */
  meaning: string[] | { is: string; hint: string };
}

/** The ids of the places that `ids` name. A finding stands for its other places too. */
export function placesNamed(report: Report, ids: readonly string[]): string[] {
  const known = namesIn(report);
  return ids.flatMap((id) => {
    const { meaning } = lookUp(known, id);
    if (Array.isArray(meaning)) return meaning;
    throw badId(id, `is that of ${meaning.is}`, meaning.hint);
  });
}

function namesIn({ findings, hypotheses, suppressed = [] }: Report): Named[] {
  const dismissed = { is: 'a dismissed finding', hint: 'Name a finding that stands.' };
  const silenced = { is: 'a suppressed finding', hint: 'Remove its suppression first.' };
  const undecided = {
    is: 'a hypothesis, not of a finding',
    hint: 'Name a finding: a hypothesis fails no scan, and no rescan could check its fix.',
  };
  return [
    ...findings
      .flatMap((finding) => [finding, ...(finding.otherPlaces ?? [])])
      .map((one) => ({
        id: one.bugId,
        meaning:
          one.status === 'dismissed' ? dismissed : everyPlace([one]).map(({ bugId }) => bugId),
      })),
    ...everyPlace(suppressed.map(({ finding }) => finding)).map(({ bugId }) => ({
      id: bugId,
      meaning: silenced,
    })),
    ...hypotheses.map(({ id }) => ({ id, meaning: undecided })),
  ];
}

function lookUp(known: readonly Named[], id: string): Named {
  const exact = known.filter((one) => one.id === id);
  const mayBeStart = exact.length === 0 && id.length >= SHORTEST_START;
  const found = mayBeStart ? known.filter((one) => one.id.startsWith(id)) : exact;
  const [first, second] = found;
  if (first === undefined) {
    if (!mayBeStart) throw badId(id, 'is too short', `Give ${SHORTEST_START} characters or more.`);
    const hint =
      'Take it from a scan with the same paths, config and reviewer. An id changes with the code of its finding.';
    throw badId(id, 'is unknown: no finding of this scan has it', hint);
  }
  if (second === undefined) return first;
  const listed = firstFew(found.map((one) => one.id));
  throw badId(id, `is ambiguous: it fits ${listed}`, 'Give the whole id.');
}

function badId(id: string, fault: string, hint: string): Error {
  return invalidOption(`The id ${JSON.stringify(id)} ${fault}.`, hint);
}
