import { everyPlace, type Finding, type Location } from '@bug-hunter/contracts/internal';

const MOST_NAMED: number = 8;
const REFERENCE = /^(.+):(\d+)(?:-\d+)?$/s;

interface OtherPlace {
  file: string;
  line: number;
  /** Absent where only the line is known. */
  location?: Location;
}

const nameOf = ({ file, line }: OtherPlace): string => `${file}:${line}`;
const placeAt = (location: Location): OtherPlace => ({
  file: location.file,
  line: location.startLine,
  location,
});

/** The further sinks of its cause, and the places that it cites beside its traces. */
export function otherPlacesOf(finding: Finding): OtherPlace[] {
  const all = everyPlace([finding]);
  const traced = all.flatMap(({ trace = [] }) => trace.map(({ location }) => placeAt(location)));
  const told = new Set([placeAt(finding.location), ...traced].map(nameOf));
  const cited = [...new Set(all.flatMap(({ crossReferences }) => crossReferences))]
    .flatMap((reference): OtherPlace[] => {
      const [, file, line] = REFERENCE.exec(reference) ?? [];
      return file === undefined ? [] : [{ file, line: Number(line) }];
    })
    .filter((place) => !told.has(nameOf(place)));
  return [...all.slice(1).map(({ location }) => placeAt(location)), ...cited];
}

/** The first `most` as `path:line`, and a count of the rest. What a reviewer cites need not be a sink. */
export function namedPlaces(finding: Finding, most: number = MOST_NAMED): string[] {
  const places = otherPlacesOf(finding).filter(({ location }) => location ?? finding.ruleId);
  const names = [...new Set(places.map(nameOf))];
  const rest = names.length - most;
  return rest > 1 ? [...names.slice(0, most), `and ${rest} more`] : names;
}

/** Such as `Also at: a.js:3, b.js:9`, or nothing. */
export function otherPlacesLine(finding: Finding): string[] {
  const names = namedPlaces(finding);
  return names.length === 0 ? [] : [`Also at: ${names.join(', ')}`];
}
