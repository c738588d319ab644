import type { Severity } from '@bug-hunter/contracts';
import type { Entry, PageData, Tag } from '../page-data.js';
import { entryHash } from './addresses.js';
import { Chips } from './chips.js';
import { CodeView } from './code-view.js';
import { element, pathNode } from './dom.js';
import { badges, entryView, placeOf } from './entry-view.js';
import { SplitView } from './split-view.js';
import { TraceView } from './trace-view.js';

const SEVERITIES: readonly Severity[] = ['Critical', 'High', 'Medium', 'Low'];
const TAGS: Readonly<Record<Tag, string>> = {
  new: 'New',
  open: 'Open',
  confirmed: 'Confirmed',
  'needs-review': 'Needs review',
  unchanged: 'Unchanged',
  suppressed: 'Suppressed',
  dismissed: 'Dismissed',
  hypothesis: 'Hypotheses',
  'old-hypothesis': 'Unchanged hypotheses',
};

function textsOf(entry: Entry): (string | undefined)[] {
  const { id, rule, title, claim, facts, steps, routes, fields } = entry;
  return [
    ...[id, rule, title, claim, placeOf(entry), ...facts],
    ...steps.flatMap(({ location, note, code }) => [location.file, note, code]),
    ...routes.flatMap(({ title, access }) => [title, access]),
    // The rule's general description would match what the finding is not about.
    ...fields.flatMap(({ label, lines }) => (label === 'About' ? [] : lines)),
  ];
}

export function findingsPanel(data: PageData): SplitView<Entry> {
  const { entries, excerpts, compared, incomplete } = data;
  const code = new CodeView(excerpts);
  const usual: Tag = compared ? 'new' : 'open';
  const isUndecided = entries.some(({ tags }) => tags.includes('needs-review'));
  // With nothing to review, Confirmed would repeat Open, and read as if checks had shown it.
  const statusOf = ({ tags }: Entry): Tag[] =>
    tags.filter((tag) => isUndecided || tag !== 'confirmed');
  let trace: TraceView | undefined;
  return new SplitView<Entry>({
    ...{ label: 'Findings', noun: 'findings', id: 'findings', rowRem: 5, items: entries, textsOf },
    chips: new Chips('Severity', SEVERITIES, ({ severity }) => severity),
    facets: [
      { label: 'Status', any: 'Everything', names: TAGS, usual, valuesOf: statusOf },
      { label: 'Rule', any: 'All rules', valuesOf: ({ rule }) => [rule] },
      { label: 'File', any: 'All files', valuesOf: ({ file }) => [file] },
    ],
    hints: [
      [['j', 'k'], 'finding'],
      [['←', '→'], 'step'],
      [['/'], 'search'],
    ],
    whyEmpty: [
      `No ${compared ? 'new ' : ''}findings${incomplete ? ' so far' : ''}`,
      'That holds only for what was analysed: see Coverage.',
    ],
    hashOf: ({ id }) => entryHash(id),
    contentsOf: (entry) => [
      element('p', 'badges', ...badges(entry)),
      element('p', 'claim', entry.claim),
      element('p', 'place', pathNode(placeOf(entry))),
    ],
    detailOf: (entry) => entryView(entry, (trace = new TraceView(entry.steps, code))),
    printOf: (shown) =>
      shown.map((entry) =>
        entryView(entry, new TraceView(entry.steps, code, entry.steps.length - 1)),
      ),
    onKey: (key) => {
      if (key !== 'ArrowRight' && key !== 'ArrowLeft') return false;
      trace?.move(key === 'ArrowLeft' ? -1 : 1);
      return true;
    },
  });
}
