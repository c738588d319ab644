import type { Entry, Field, Tag } from '../page-data.js';
import { element } from './dom.js';
import type { TraceView } from './trace-view.js';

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

export function entryView(entry: Entry, trace: TraceView): HTMLElement {
  const facts = [placeOf(entry), ...entry.facts, `id ${entry.id}`];
  return element(
    'article',
    'entry',
    element('p', 'badges', ...badges(entry)),
    element('h2', '', entry.claim.replace(/\r?\n/g, ' ')),
    element('p', 'facts', ...facts.map((fact) => element('span', '', fact))),
    trace.node,
    element('dl', '', ...entry.fields.flatMap(fieldNodes)),
  );
}
