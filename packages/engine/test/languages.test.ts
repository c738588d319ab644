import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { planRetrieval } from '@bug-hunter/retrieval-planner';
import { describe, expect, it } from 'vitest';
import { outcomes } from './project.js';
import { ReviewedProject } from './scripted-model.js';

/** An extension, a file around its functions, and a function that calls another. */
type Shape = [
  string,
  (name: string, body: string) => string,
  (name: string, call: string) => string,
];

// Functions are indented and hold the only blank lines, so only symbols can tell where a function ends.
const SHAPES: Shape[] = [
  [
    'java',
    (name, body) => `class ${name} {\n${body}}`,
    (name, call) => `void ${name}() {\n\n  Store.${call}();\n  }`,
  ],
  [
    'rs',
    (name, body) => (name === 'Store' ? body : `mod store;\n${body}`),
    (name, call) => `fn ${name}() {\n\n  store::${call}();\n  }`,
  ],
  [
    'rb',
    (name, body) => `class ${name}\n${body}end`,
    (name, call) => `def ${name}\n\n  Store.${call}()\n  end`,
  ],
  [
    'php',
    (_, body) => `<?php\n${body}`,
    (name, call) => `function ${name}() {\n\n  ${call}();\n  }`,
  ],
  [
    'cs',
    (name, body) => `class ${name} {\n${body}}`,
    (name, call) => `void ${name}() {\n\n  Store.${call}();\n  }`,
  ],
  ['c', (_, body) => body, (name, call) => `void ${name}() {\n\n  ${call}();\n  }`],
];

describe.each(SHAPES)('a .%s project', (extension, file, define) => {
  const main = `main.${extension}`;
  const functions = Array.from({ length: 20 }, (_, n) => `  ${define(`step${n}`, 'save')}\n`);
  const files = {
    [main]: file('Main', functions.join('')),
    [`store.${extension}`]: file('Store', `  ${define('save', 'flush')}\n`),
  };

  it('C3: is read in slices that split no function', async () => {
    const project = new ReviewedProject(files);
    const result = await project.review({}, { maxSourceTokens: 100 });
    const texts = project.textsFor('hunter');
    expect(texts.length).toBeGreaterThan(2);
    for (const code of functions)
      expect(texts.some((text) => text.includes(code.trimEnd()))).toBe(true);
    expect(outcomes(result)[main]).toBe('scanned');
  });

  it('S1: is not scanned without a model, but is indexed for retrieval', async () => {
    const project = new ReviewedProject(files);
    const { report } = await project.scan({ outDir: '.bug-hunter' });
    expect(report.complete).toBe(false);
    expect(report.files[0]).toMatchObject({
      outcome: 'not-analysed',
      detail: expect.stringContaining('need a model'),
    });
    const { selected } = planRetrieval({
      index: JSON.parse(readFileSync(join(project.root, '.bug-hunter/index.json'), 'utf8')),
      hypotheses: [{ id: 'H1', file: main, lines: '4' }],
    });
    expect(selected.map(({ file }) => file)).toEqual(Object.keys(files));
    expect(selected[0]?.slices.map(({ lineStart, lineEnd }) => lineEnd - lineStart)).toEqual([3]);
  });
});
