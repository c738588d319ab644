import type { Entry, Part, RouteMap, RouteRow } from '../page-data.js';
import { entryHash } from './addresses.js';
import { element, folded, numeral, type Child } from './dom.js';
import { accessBadge, badges } from './entry-view.js';

/** A longer list is folded, so that what follows it stays in sight. */
const MOST_UNFOLDED: number = 8;

/** What an entry point is, in the list and above its details. */
export function routeBadges({ access, verb, findings, input }: RouteRow): HTMLElement[] {
  const tag = (name: string, text: string): HTMLElement =>
    element('span', { class: 'tag', 'data-tag': name }, text);
  const count = `${numeral(findings.length)} finding${findings.length === 1 ? '' : 's'}`;
  return [
    accessBadge(access),
    element('span', 'verb', verb),
    ...(findings.length > 0 ? [tag('findings', count)] : []),
    ...(input === 'lost' ? [tag('lost', 'input not followed')] : []),
  ];
}

function partNodes({ text, note, isAlarm, place }: Part): Child[] {
  return [
    text !== '' && element('code', '', text),
    note !== undefined && element('span', isAlarm ? 'alarm' : '', note),
    element('span', 'place', place),
  ];
}

function partView(part: Part): HTMLElement {
  return element('p', 'part', ...partNodes(part));
}

function itemsOf(parts: readonly Part[]): HTMLElement[] {
  return parts.map((part) => element('li', '', partView(part)));
}

function foldedCount({ length }: readonly Part[]): number {
  return length > MOST_UNFOLDED + 1 ? length - MOST_UNFOLDED : 0;
}

/** The last of a chain are the entry point's own, so it is the first that are folded. */
function chainNodes(chain: readonly Part[]): Child[] {
  const count = foldedCount(chain);
  const earlier = element('ol', '', ...itemsOf(chain.slice(0, count)));
  return [
    count > 0 && folded(`${numeral(count)} earlier`, earlier),
    chain.length > 0 && element('ol', { start: `${count + 1}` }, ...itemsOf(chain.slice(count))),
  ];
}

function listNodes(given: readonly Part[]): Child[] {
  const parts = given.toSorted((a, b) => Number(b.isAlarm ?? 0) - Number(a.isAlarm ?? 0));
  const count = foldedCount(parts);
  const shown = parts.length - count;
  return [
    shown > 0 && element('ul', '', ...itemsOf(parts.slice(0, shown))),
    count > 0 &&
      folded(`${numeral(count)} more`, element('ul', '', ...itemsOf(parts.slice(shown)))),
  ];
}

function findingLink(entry: Entry): HTMLElement {
  const claim = element('a', { href: entryHash(entry.id) }, entry.claim);
  return element('div', 'linked', element('p', 'badges', ...badges(entry)), claim);
}

export function routeView(route: RouteRow, { parts }: RouteMap, entries: Entry[]): HTMLElement {
  const { path, handler, accessNote, check, inputs, inputNote } = route;
  const of = (list: keyof typeof parts): Part[] =>
    route[list].flatMap((at) => parts[list][at] ?? []);
  const field = (label: string, ...children: Child[]): HTMLElement[] =>
    children.some(Boolean) ? [element('dt', '', label), element('dd', '', ...children)] : [];
  const names = inputs.map((name) => element('code', '', name));
  return element(
    'article',
    'entry route',
    element('p', 'badges', ...routeBadges(route)),
    element('h2', '', path),
    element(
      'dl',
      '',
      ...field('Findings', ...route.findings.flatMap((at) => entries[at] ?? []).map(findingLink)),
      ...field('Handler', partView(handler)),
      ...field('Access', element('p', 'sentence', accessNote), check && partView(check)),
      ...field('Rights', ...listNodes(of('rights'))),
      ...field('Middleware', ...chainNodes(of('chain'))),
      ...field(
        'Input',
        names.length > 0 && element('p', 'part', ...names),
        element('p', 'sentence', inputNote),
      ),
      ...field('Stores', ...listNodes(of('stores'))),
      ...field('Records', ...listNodes(of('records'))),
      ...field('Dangerous calls', ...listNodes(of('sinks'))),
    ),
  );
}
