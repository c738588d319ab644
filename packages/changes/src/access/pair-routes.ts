import { groupBy, pathShape, type EntryPoint } from '@bug-hunter/contracts/internal';
import { pairUp, type Key } from '../pairing.js';
import { bare } from '../remembered.js';
import type { Edits } from './edits.js';

/** A shorter body could be any handler's. */
const LEAST_BODY = 20;

interface Entry {
  route: EntryPoint;
  /** Its handler's, by the later path. */
  file: string;
  /** Its handler's, unless another in the file has it too. */
  name: string | undefined;
  body(): string | undefined;
}

const key = (...parts: unknown[]): string => JSON.stringify(parts);
const verb = ({ route }: Entry): string => key(route.kind, route.method);
const address = (entry: Entry): string => key(verb(entry), pathShape(entry.route.path));
const isWhole = ({ route }: Entry): boolean => !route.path.includes('…');

const BY_ADDRESS: readonly Key<Entry>[] = [
  (entry) => key(verb(entry), entry.route.path, entry.file, entry.route.handler.name),
  (entry) => (isWhole(entry) ? key(address(entry), entry.file) : undefined),
  (entry) => (isWhole(entry) ? address(entry) : undefined),
];
const BY_HANDLER: readonly Key<Entry>[] = [
  (entry) => entry.name && key(verb(entry), entry.file, entry.name),
  (entry) => entry.body() && key(verb(entry), entry.file, entry.body()),
  (entry) => entry.body() && key(verb(entry), entry.route.handler.name, entry.body()),
  (entry) => entry.body() && key(entry.route.kind, entry.file, entry.name, entry.body()),
];

/** Of several that a key cannot tell apart, those with the same guards belong together. */
function alikeFirst(round: Key<Entry>): Key<Entry>[] {
  const guards = ({ access, rights, chain }: EntryPoint): string =>
    key(access, ...[rights ?? [], chain].map((parts) => parts.map(({ name }) => name)));
  return [(entry) => round(entry) && key(round(entry), guards(entry.route)), round];
}

function entriesOf(all: readonly EntryPoint[], side: 'earlier' | 'later', edits: Edits): Entry[] {
  const namesakes = groupBy(all, ({ handler }) => key(handler.file, handler.name));
  const isAlone = new Map(
    [...namesakes].map(([name, some]) => [
      name,
      new Set(some.map(({ handler }) => handler.line)).size === 1,
    ]),
  );
  return all.map((route) => {
    const { file, line, endLine, name } = route.handler;
    let body: string | undefined;
    const read = (): string => {
      // Its first line may also hold the path and the guards.
      const [first, ...rest] = edits.lines(side, file, line, endLine).map(({ text }) => text);
      const code = bare((first?.split('=>').slice(1).at(-1) ?? '') + rest.join(''));
      return code.length < LEAST_BODY ? '' : code;
    };
    return {
      route,
      file: side === 'earlier' ? edits.laterPath(file) : file,
      name: isAlone.get(key(file, name)) ? name : undefined,
      body: () => (body ??= read()) || undefined,
    };
  });
}

/** Each later route's earlier self: by its address, and then by its handler. */
export function pairRoutes(
  earlier: readonly EntryPoint[],
  later: readonly EntryPoint[],
  edits: Edits,
): Map<EntryPoint, EntryPoint> {
  const pairs = pairUp(
    entriesOf(earlier, 'earlier', edits),
    entriesOf(later, 'later', edits),
    [...BY_ADDRESS, ...BY_HANDLER].flatMap(alikeFirst),
  );
  return new Map([...pairs].map(([now, was]) => [now.route, was.route]));
}
