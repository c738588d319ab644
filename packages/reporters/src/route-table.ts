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

/** The folder that holds all of the places, with its slash. It may be empty. */
function sharedFolder([first = '', ...rest]: readonly string[]): string {
  const parts = first.split('/').slice(0, -1);
  while (parts.length > 0 && !rest.every((place) => place.startsWith(`${parts.join('/')}/`)))
    parts.pop();
  return parts.map((part) => `${part}/`).join('');
}

/** With no `width` each entry point has one whole line, so that `grep` finds all of it. */
function rows(members: readonly EntryPoint[], terminal: Terminal, width: number): string[] {
  const paths = members.map(({ path }) => columnsOf(harmlessText(path)));
  const most = Math.min(MOST_ALIGNED, Math.floor((width - INDENT) * 0.7));
  const column = paths.reduce((a, b) => (b <= most ? Math.max(a, b) : a), 0);
  const all = members.map((one, at) => {
    const [place, used] = [placeOf(one), paths[at] ?? 0];
    const padding = Math.max(0, column - used) + 2;
    const room = width - INDENT - used - padding;
    return { one, place, padding, room, fits: columnsOf(shortened(place, room)) <= room };
  });
  // Rows of one and of two lines in turn are hard to read down.
  const isStacked = all.filter(({ fits }) => !fits).length > all.length / 4;
  const isTight = all.some(({ place, room }) => columnsOf(place) > room);
  const folder = isTight && all.length > 1 ? sharedFolder(all.map(({ place }) => place)) : '';
  const lines = all.flatMap(({ one, place, padding, room, fits }) => {
    const handler = (columns: number): string =>
      terminal.paint('dim', handlerText(one, place.slice(folder.length), columns));
    const start = startOf(one, terminal);
    return fits && !isStacked
      ? [start + ' '.repeat(padding) + handler(room)]
      : [start, ' '.repeat(INDENT + 2) + handler(width - INDENT - 2)];
  });
  if (folder === '') return lines;
  const lead = '  handlers in ';
  return [terminal.paint('dim', lead + shortened(folder, width - lead.length)), ...lines];
}

function startOf(one: EntryPoint, terminal: Terminal): string {
  const { access, path } = one;
  return [
    MARKS.find((mark) => mark.has(one))?.sign ?? ' ',
    terminal.paint(ACCESS_TONES[access], access) + ' '.repeat(ACCESS_COLUMNS - access.length),
    harmlessText(verbOf(one)).padEnd(VERB_COLUMNS),
    harmlessText(path),
  ].join(' ');
}

function handlerText({ handler: { name } }: EntryPoint, place: string, room: number): string {
  const named = name === undefined ? place : `${place} ${harmlessText(name)}`;
  return columnsOf(named) <= room ? named : shortened(place, room);
}

export function groupLines(
  { kind, prefix, members }: RouteGroup<EntryPoint>,
  terminal: Terminal,
  width: number,
): string[] {
  const named = members.length > 1 ? `${kind} ${prefix}`.trimEnd() : kind;
  const title = kind === 'http' ? prefix || '/' : named;
  return [
    `${terminal.paint('bold', harmlessText(title))}  ${accessTally(members, terminal)}`,
    ...rows(members, terminal, width),
  ];
}
