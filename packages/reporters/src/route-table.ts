import type { EntryPoint } from '@bug-hunter/contracts';
import { accessCounts, verbOf } from './entry-point-words.js';
import { harmlessText } from './harmless-text.js';
import type { RouteGroup } from './route-groups.js';
import { columnsOf, type Terminal, type Tone } from './terminal.js';

export const ACCESS_TONES: Readonly<Record<EntryPoint['access'], Tone>> = {
  public: 'red',
  unknown: 'yellow',
  user: 'green',
  role: 'cyan',
};

export const MARKS: readonly { sign: string; says: string; has(one: EntryPoint): boolean }[] = [
  {
    sign: '!',
    says: 'input reaches a dangerous call',
    has: ({ sinks }) => sinks.some(({ reachedByInput }) => reachedByInput),
  },
  { sign: '?', says: 'input was not followed', has: ({ input }) => input === 'lost' },
];

const ACCESS_COLUMNS: number = 'unknown'.length;
const VERB_COLUMNS: number = 'OPTIONS'.length;
/** A mark, the access and the verb come before the path. */
const INDENT: number = 2 + ACCESS_COLUMNS + 1 + VERB_COLUMNS + 1;
/** A longer path does not push the handlers of its group aside. */
const MOST_ALIGNED: number = 64;

/** Such as `3 public, 12 user`. */
export function accessTally(all: readonly EntryPoint[], terminal: Terminal): string {
  return accessCounts(all)
    .map(([access, count]) => terminal.paint(ACCESS_TONES[access], `${count} ${access}`))
    .join(', ');
}

function placeOf({ handler }: EntryPoint): string {
  return harmlessText(`${handler.file}:${handler.line}`);
}

/** Drops folders from the start of a place until it fits, but never its file's name. */
function shortened(place: string, room: number): string {
  const parts = place.split('/');
  let text = place;
  for (let from = 1; columnsOf(text) > room && from < parts.length; from++) {
    text = `…/${parts.slice(from).join('/')}`;
  }
  return text;
}

/** With no `width` each entry point has one whole line, so that `grep` finds all of it. */
function rows(members: readonly EntryPoint[], terminal: Terminal, width: number): string[] {
  const paths = members.map(({ path }) => harmlessText(path));
  const most = Math.min(MOST_ALIGNED, Math.floor((width - INDENT) * 0.6));
  const column = paths.map(columnsOf).reduce((a, b) => (b <= most ? Math.max(a, b) : a), 0);
  return members.flatMap((one, at) => {
    const { access, handler } = one;
    const path = paths[at] ?? '';
    const start = [
      MARKS.find((mark) => mark.has(one))?.sign ?? ' ',
      terminal.paint(ACCESS_TONES[access], access) + ' '.repeat(ACCESS_COLUMNS - access.length),
      harmlessText(verbOf(one)).padEnd(VERB_COLUMNS),
      path,
    ].join(' ');
    const padding = Math.max(0, column - columnsOf(path)) + 2;
    const room = width - INDENT - columnsOf(path) - padding;
    const place = shortened(placeOf(one), room);
    if (columnsOf(place) > room) {
      const below = shortened(placeOf(one), width - INDENT - 2);
      return [start, ' '.repeat(INDENT + 2) + terminal.paint('dim', below)];
    }
    const named = handler.name === undefined ? place : `${place} ${harmlessText(handler.name)}`;
    const shown = columnsOf(named) <= room ? named : place;
    return [start + ' '.repeat(padding) + terminal.paint('dim', shown)];
  });
}

export function groupLines(
  { kind, prefix, members }: RouteGroup<EntryPoint>,
  terminal: Terminal,
  width: number,
): string[] {
  const title = kind === 'http' ? prefix || '/' : `${kind} ${prefix}`.trimEnd();
  return [
    `${terminal.paint('bold', harmlessText(title))}  ${accessTally(members, terminal)}`,
    ...rows(members, terminal, width),
  ];
}
