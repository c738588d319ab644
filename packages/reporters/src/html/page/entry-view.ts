import type { Entry, Field, RouteLink, Tag } from '../page-data.js';
import { routeHash } from './addresses.js';
import { element, folded } from './dom.js';
import type { TraceView } from './trace-view.js';

const MOST_ROUTES: number = 4;
const QUIET_TAGS: readonly Tag[] = ['open', 'confirmed', 'hypothesis'];

export function placeOf({ file, lines }: Entry): string {
  return lines === undefined ? file : `${file}:${lines}`;
}

/** What an entry is, in the list and above its details. */
export function badges({ severity, title, tags }: Entry): HTMLElement[] {
  return [
    element(
      'span',
      { class: 'severity', 'data-severity': severity ?? '' },
      severity ?? 'Hypothesis',
    ),
    element('span', 'title', title),
    ...tags
      .filter((tag) => !QUIET_TAGS.includes(tag))
      .map((tag) => element('span', { class: 'tag', 'data-tag': tag }, tag.replace('-', ' '))),
  ];
}

function fieldNodes({ label, lines, isCode }: Field): HTMLElement[] {
  const rows = lines
    .flatMap((text) => text.split(/\r?\n/))
    .map((line) => element('p', '', line.replace(/\t/g, '  ')));
  return [element('dt', '', label), element('dd', isCode ? 'literal' : '', ...rows)];
}

export function accessBadge(access: RouteLink['access']): HTMLElement {
  return element('span', { class: 'severity', 'data-access': access }, access);
}

function routeNodes(routes: readonly RouteLink[]): HTMLElement[] {
  const rows = routes.map(({ title, access, ids: [id] }) => {
    const name = id === undefined ? title : element('a', { href: routeHash(id) }, title);
    return element('p', 'part', accessBadge(access), name);
  });
  const label = routes.length === 1 ? 'Entry point' : 'Entry points';
  const rest = rows.length > MOST_ROUTES + 1 ? rows.splice(MOST_ROUTES) : [];
  const more = rest.length > 0 && folded(`${rest.length} more`, ...rest);
  return rows.length === 0 ? [] : [element('dt', '', label), element('dd', '', ...rows, more)];
}

export function entryView(entry: Entry, trace: TraceView): HTMLElement {
  const facts = [placeOf(entry), ...entry.facts, `id ${entry.id}`];
  return element(
    'article',
    'entry',
    element('p', 'badges', ...badges(entry)),
    element('h2', '', entry.claim),
    element('p', 'facts', ...facts.map((fact) => element('span', '', fact))),
    trace.node,
    element('dl', '', ...routeNodes(entry.routes), ...entry.fields.flatMap(fieldNodes)),
  );
}
