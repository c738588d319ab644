import fc from 'fast-check';
import type { Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';
import { expect, it } from 'vitest';
import { renderReport } from '../src/index.js';
import { markdownBlock, markdownCode, markdownProse, markdownText } from '../src/markdown-text.js';
import { finding, report, reportFilledWith } from './sample-report.js';

const PIECES = [
  ...'`*_~[]()<>!#|\\&-+=:/.@${}^ a1名',
  ...[
    '```',
    '~~~',
    '---',
    '    ',
    '1. ',
    '[ ] ',
    '[a](b)',
    '[^a]',
    '[a]: b',
    '<b>',
    '<!--',
    '&amp;',
  ],
  ...['https://a.example', 'www.a.example', 'a@b.example', '@team', '#12', ':smile:', 'mailto:'],
];
const textOf = (...more: string[]) =>
  fc
    .string({ unit: fc.constantFrom(...PIECES, ...more), minLength: 1, maxLength: 8 })
    .filter((text) => /\S/.test(text));

function nodesOf(markdown: string): Nodes[] {
  const all = (node: Nodes): Nodes[] => [
    node,
    ...('children' in node ? node.children.flatMap(all) : []),
  ];
  return all(fromMarkdown(markdown, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] }));
}

function shapeOf(markdown: string): string[] {
  return nodesOf(markdown).flatMap(({ type }) =>
    type === 'text' || type === 'inlineCode' ? [] : type,
  );
}

function readBack(markdown: string): string {
  return nodesOf(markdown)
    .map((node) => ('value' in node ? node.value : ''))
    .join('');
}

it.each(['%', '### %', '- %', '| % |\n| - |'])('reads prose back unchanged in %j', (frame) => {
  const property = fc.property(textOf(), (text) => {
    fc.pre(!/::|##\[/.test(text));
    const markdown = frame.replace('%', () => markdownText(text));
    expect(shapeOf(markdown)).toEqual(shapeOf(frame.replace('%', 'a')));
    expect(readBack(markdown)).toBe(text.trim());
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

it('sets what a claim quotes as code, and keeps the backticks of a trigger', () => {
  const claim = 'It picks by the input `id`, past `a || run(`b ${c}`)` (`@team`).';
  const findings = [finding({ claim, runtimeTrigger: 'GET /?a=b; `id`' })];
  const markdown = renderReport(report({ findings }), 'markdown');
  const code = nodesOf(markdown).flatMap((node) => (node.type === 'inlineCode' ? node.value : []));
  expect(code).toEqual(expect.arrayContaining(['id', 'a || run(`b ${c}`)', '@team']));
  expect(readBack(markdown)).toContain('GET /?a=b; `id`');
});

it.each(['%', '- %'])('lets nothing out of a quote in %j', (frame) => {
  const property = fc.property(textOf(), textOf(), textOf(), (before, quoted, after) => {
    const text = `${before} \`${quoted}\` ${after}`;
    fc.pre(!/::|##\[/.test(text));
    const markdown = frame.replace('%', () => markdownProse(text));
    expect(shapeOf(markdown)).toEqual(shapeOf(frame.replace('%', 'a')));
    expect(readBack(markdown).replaceAll('`', '')).toBe(text.trim().replaceAll('`', ''));
    const prose = nodesOf(markdown).flatMap((node) => (node.type === 'text' ? node.value : []));
    expect(prose.filter((value) => /@|#\d|:smile:/.test(value))).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

it('reads code back unchanged from a span and a block', () => {
  const property = fc.property(textOf(), textOf('\n'), (line, lines) => {
    fc.pre(!/::|##\[/.test(line + lines));
    expect(nodesOf(markdownCode(line)).slice(2)).toMatchObject([
      { type: 'inlineCode', value: line },
    ]);
    expect(nodesOf(markdownBlock(lines)).slice(1)).toMatchObject([{ type: 'code', value: lines }]);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

it('lets no text change the shape of a report, mention anyone or command a CI runner', () => {
  const render = (text: string) =>
    renderReport(reportFilledWith(text), 'markdown', { showHypotheses: true });
  const plain = shapeOf(render('a'));
  const property = fc.property(textOf('\n', '\n\n', '\r', '\t', '::a', '##['), (text) => {
    const markdown = render(text);
    expect(shapeOf(markdown)).toEqual(plain);
    expect(markdown).not.toMatch(/^\s*::|##\[/m);
    const prose = nodesOf(markdown).flatMap((node) => (node.type === 'text' ? node.value : []));
    expect(prose.filter((value) => /@|#\d|:smile:/.test(value))).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

it('gives the summary, then each finding with its trace', () => {
  const trace = finding().trace?.slice(-1);
  expect(
    renderReport(report({ findings: [finding({ trace })] }), 'markdown').split('\n\n'),
  ).toEqual([
    '# Bug Hunter report',
    '1 finding · 1 of 1 file analysed (100% of source lines)',
    '## Findings',
    '### `src/archive.ts:31`',
    '**High** · `command-injection` · CWE-78 · confidence 0.93 · id `7c1e40ab`',
    'A query parameter reaches a shell command unquoted.',
    '**sink** `src/archive.ts:31`: the shell reads this as syntax',
    '```typescript\nexec(`tar czf ${job.name}.tgz data`);\n```',
    expect.stringMatching(
      /^- \*\*Also at:\*\* src\/routes\/export.ts:14\n- \*\*Trigger:\*\* GET \/export\?name=a;id;\n.*\n- \*\*Fix:\*\* call execFile/,
    ),
  ]);
});

it('says first that a scan is incomplete', () => {
  const partial = report({ findings: [], complete: false, incompleteReasons: ['a.js vanished'] });
  expect(renderReport(partial, 'markdown')).toMatch(
    /^# .*\n\nINCOMPLETE · 0 findings so far[^]*- a.js vanished/,
  );
});
