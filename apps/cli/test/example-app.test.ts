import { readFileSync, readdirSync } from 'node:fs';
import { join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { Sandbox, stable } from './sandbox.js';

const SOURCE = fileURLToPath(new URL('../../../evals/example-app/src', import.meta.url));

it('finds exactly the marked bugs of the example app, inline and in threads', async () => {
  const box = new Sandbox({ 'package.json': readFileSync(join(SOURCE, '../package.json')) });
  const marks: string[] = [];
  for (const name of readdirSync(SOURCE, { recursive: true, encoding: 'utf8' })) {
    if (!name.endsWith('.js')) continue;
    const path = `src/${name.replaceAll(sep, '/')}`;
    const text = readFileSync(join(SOURCE, name), 'utf8');
    box.write(path, text);
    for (const [index, line] of text.split('\n').entries()) {
      const rule = /\/\/ bug: (\S+)/.exec(line)?.[1];
      if (rule) marks.push(`${path}:${index + 1} ${rule}`);
    }
  }

  const inline = await box.scan('--threads', '1');
  const found = inline.findings.map(
    ({ file, location, ruleId }) => `${file}:${location.startLine} ${ruleId}`,
  );
  expect(found.sort()).toEqual(marks.sort());
  expect(inline).toMatchObject({ status: 1, complete: true, gaps: [] });
  expect(stable(await box.scan('--threads', '2', '--chunk-size', '3'))).toEqual(stable(inline));
});
