import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { enclosingSymbol, parseSource } from '../src/index.js';
import type { ParsedSource } from '../src/index.js';
import { extractScripts } from '../src/javascript/script-blocks.js';

const parse = (path: string, ...lines: string[]): Promise<ParsedSource> =>
  parseSource({ path, text: lines.join('\n') });
const outline = ({ symbols }: ParsedSource): string[] =>
  symbols.map(
    (s) => `${s.exported ? '+' : '-'}${s.kind} ${s.qualifiedName} ${s.lineStart}-${s.lineEnd}`,
  );

describe('symbols and imports', () => {
  it('reads ES modules', async () => {
    const parsed = await parse(
      'a.ts',
      "import type { Job } from './job.js';",
      '/** Doc. */',
      'export class Archive {',
      '  create(job: Job) {',
      "    const inner = () => import('./lazy.js'), local = 1;",
      '  }',
      '  private secret = () => 1;',
      '}',
      'function hidden() {}',
      'const run = async () => {};',
      'export const LIMIT = 3;',
      'export { run as start };',
      'export default function () {}',
    );
    expect(outline(parsed)).toEqual([
      '+class Archive 3-8',
      '+method Archive.create 4-6',
      '-function Archive.create.inner 5-5',
      '-method Archive.secret 7-7',
      '-function hidden 9-9',
      '+function run 10-10',
      '+variable LIMIT 11-11',
      '+function default 13-13',
    ]);
    expect(parsed.imports.toSorted()).toEqual(['./job.js', './lazy.js']);
    expect(structuredClone(parsed)).toEqual(parsed);
  });

  it('reads CommonJS', async () => {
    const lines = [
      "const fs = require('fs');",
      'function Store() {}',
      'Store.prototype.save = function save() { fs.writeFileSync(); };',
      'exports.load = () => {};',
      'module.exports = { Store, drop() {} };',
    ];
    const parsed = await parse('a.cjs', ...lines);
    expect(outline(parsed)).toEqual([
      '+function Store 2-2',
      '+method Store.save 3-3',
      '+function load 4-4',
      '+method drop 5-5',
    ]);
    expect(parsed.imports).toEqual(['fs']);
    expect(enclosingSymbol(parsed.symbols, lines.join('\n').indexOf('writeFile'))?.name).toBe(
      'save',
    );
    expect(enclosingSymbol(parsed.symbols, 0)).toBeUndefined();
  });

  it.each(['\n', '\r\n', '\r'])('counts lines that end in %j', async (end) => {
    const parsed = await parse('a.js', ['// 😀', 'function f() {', '}', ''].join(end));
    expect(outline(parsed)).toEqual(['-function f 2-3']);
  });
});

describe('dialects', () => {
  it.each([
    ['jsx.js', 'const a = <b c={1}>text</b>;'],
    ['jsx.ts', 'const a = <b c={1}>text</b>;'],
    ['cast.mts', 'const a = <number>b;'],
    ['typed.js', 'abstract class A { private x!: number }; const a = f<A>() satisfies A;'],
    ['sloppy.js', "fs.chmodSync(a, 0755); log('\\033[0m'); with (a) {} return;"],
    ['bin/tool', '#!/usr/bin/env node\nawait run();'],
    [
      'flow.js',
      "// @flow 😀é\nimport typeof T from 't';\ntype A = {| +a: ?string, f: string => void |};\nfunction f<T: A>(x: T): %checks { return (x: any); }",
    ],
  ])('parses %s without a gap', async (path, code) => {
    const text = `${code}\nfunction last() {}`;
    const parsed = await parse(path, text);
    expect(parsed).toMatchObject({ status: 'parsed', gaps: [] });
    expect(parsed.symbols.at(-1)).toMatchObject({
      name: 'last',
      start: text.indexOf('function last'),
    });
  });

  it('recovers from an error and says where it was', async () => {
    const parsed = await parse(
      'a.js',
      'function broken() {',
      '  const a = ;',
      '}',
      'function fine() {}',
    );
    expect(parsed.gaps).toEqual([
      {
        file: 'a.js',
        line: 2,
        symbol: 'broken',
        reason: 'parse-error',
        detail: 'Expression expected.',
      },
    ]);
    expect(outline(parsed)).toContain('-function fine 4-4');
  });

  it('S1: gives another language signals but no IR', async () => {
    const parsed = await parse('a.lua', '-- jwt', 'io.popen(request.args["a"])');
    expect(parsed).toMatchObject({ status: 'no-parser', signals: ['request', 'command'] });
    expect(parsed.ir).toBeUndefined();
  });

  it('takes no signal from comments or strings', async () => {
    expect((await parse('a.js', '// eval(req.query.a)', 'const a = "req.body";')).signals).toEqual(
      [],
    );
    expect((await parse('a.js', 'const { body } = req; eval(body);')).signals).toEqual([
      'request',
      'dynamic-code',
    ]);
  });
});

describe('components', () => {
  it.each([
    [
      'a.vue',
      '<template>😀<!-- <script>no(</script> --></template>\r\n<script setup lang="ts" generic="T extends A<B>">\r\nfunction f(a: T) {}\r\n</script>',
    ],
    [
      'a.svelte',
      '<script context="module">let a = b</script><script>function f() {}</script><p>{a}</p>',
    ],
    [
      'a.astro',
      '---\nfunction f(a: string) {}\n---\n<script src="a.js" /><script type="application/ld+json">{"a": 1, "b": 2}</script>',
    ],
  ])('S1: keeps the offsets of %s', async (path, text) => {
    const parsed = await parse(path, text);
    expect(parsed.gaps).toEqual([]);
    expect(parsed.symbols.at(-1)).toMatchObject({ name: 'f', start: text.indexOf('function f') });
  });

  it('does not pass off raw HTML that it cannot read as analysed', async () => {
    expect(
      (await parse('a.vue', '<template>', '<p v-html="a />', '</template>')).gaps,
    ).toMatchObject([{ line: 2, reason: 'unknown-construct' }]);
  });

  it('never moves a character', () => {
    const piece = fc.constantFrom(
      '<script>',
      '<script ',
      '</script>',
      ' v-html="',
      ' set:html={',
      '}',
      '<!--',
      '-->',
      '---',
      '"',
      '/>',
      '\n',
      '\r\n',
      '😀',
      'a',
    );
    fc.assert(
      fc.property(fc.array(piece), fc.constantFrom('vue', 'astro'), (pieces, language) => {
        const text = pieces.join('');
        const { code } = extractScripts(text, language);
        expect(code.replace(/[^\r\n]/g, '.')).toBe(text.replace(/[^\r\n]/g, '.'));
        expect(code.split('').every((unit, at) => unit === text[at] || ' ;'.includes(unit))).toBe(
          true,
        );
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});

describe('nesting', () => {
  const shapes: [string, (n: number) => string, number][] = [
    ['sums', (n) => `x = a${' + a'.repeat(n)}`, 1400],
    ['else-if chains', (n) => `if (a) {}${' else if (a) { b() }'.repeat(n)}`, 1400],
    ['conditionals', (n) => `x = ${'a ? b : '.repeat(n)}c`, 700],
    ['method chains', (n) => `a${'.b(c)'.repeat(n)}`, 700],
    ['arrays', (n) => `x = ${'['.repeat(n)}${']'.repeat(n)}`, 290],
    ['parentheses', (n) => `x = ${'('.repeat(n)}a${')'.repeat(n)}`, 290],
    ['callbacks', (n) => `${'f(() => {'.repeat(n)}${'})'.repeat(n)}`, 70],
    ['elements', (n) => `x = ${'<a>'.repeat(n)}${'</a>'.repeat(n)}`, 290],
  ];

  it.each(shapes)(
    'has one limit for %s, whether or not the stack would hold',
    async (_, make, allowed) => {
      expect(structuredClone(await parse('a.js', make(allowed))).status).toBe('parsed');
      const justOver = await parse('a.js', make(allowed * 2.2));
      expect(justOver.status).toBe('too-deep');
      expect(await parse('a.js', make(20_000))).toEqual(justOver);
    },
  );

  it('gives up on code that makes the parser backtrack without end', async () => {
    expect((await parse('a.ts', `${'async('.repeat(60)}${')'.repeat(60)}`)).status).toBe(
      'too-deep',
    );
    expect((await parse('b.ts', 'a;'.repeat(60_000))).status).toBe('parsed');
  });

  it('leaves nothing behind for the next file after the stack overflows', async () => {
    expect((await parse('a.ts', `x = (a); y = ${'['.repeat(20_000)}`)).status).toBe('too-deep');
    expect((await parse('b.tsx', 'x = (a) => <b />;')).gaps).toEqual([]);
  });
});
