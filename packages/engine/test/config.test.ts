import { readFileSync } from 'node:fs';
import { RULES } from '@bug-hunter/analyzer';
import { expect, it } from 'vitest';
import { configSchema } from '../src/config.js';
import { BUG, CLEAN, Project, outcomes, places } from './project.js';

const FILE = 'bug-hunter.config.json';

function configured(config: unknown, files: Record<string, string> = { 'a.js': BUG }): Project {
  return new Project({ ...files, [FILE]: JSON.stringify(config) });
}

it('adds exclude options to the file, and lets include options replace it', async () => {
  const files = { 'a/1.js': CLEAN, 'a/2.js': CLEAN, 'a/3.js': CLEAN, 'b/4.js': CLEAN };
  const project = configured({ include: ['a'], exclude: ['1.js'] }, files);
  const scanned = async (options: object): Promise<string[]> =>
    Object.entries(outcomes(await project.scan(options))).flatMap(([path, outcome]) =>
      outcome === 'scanned' ? path : [],
    );
  expect(await scanned({ exclude: ['2.js'] })).toEqual(['a/3.js']);
  expect(await scanned({ include: ['b'] })).toEqual(['b/4.js']);
});

it('switches a rule off', async () => {
  const result = await configured({ rules: { 'command-injection': false } }).scan();
  expect([result.verdict, places(result)]).toEqual(['clean', []]);
  expect(result.report.rules).toHaveLength(RULES.length - 1);
});

it('adds library models', async () => {
  const files = { 'a.js': BUG.replace('child_process', 'our-shell') };
  expect(places(await configured({}, files).scan())).toEqual([]);
  const models = [{ type: 'sink', kind: 'command', route: '[our-shell].exec(0)' }];
  expect(places(await configured({ models }, files).scan())).toEqual(['a.js:5']);
});

it.each(['start.md', 'routes.md', 'extending.md'])('accepts the examples of %s', (name) => {
  const page = readFileSync(new URL(`../../../docs/${name}`, import.meta.url), 'utf8');
  const examples = [...page.matchAll(/^```json$(.*?)^```/gms)].map(([, text]) => text ?? '');
  expect(examples).not.toHaveLength(0);
  for (const text of examples)
    expect(configSchema.safeParse(JSON.parse(text)).error).toBeUndefined();
});

it.each([
  { exclude: ['**'] },
  { rules: Object.fromEntries(RULES.map(({ id }) => [id, false])) },
  { thresholds: { maxFileBytes: 1 } },
])('cannot make a scan of nothing look clean: %j', async (config) => {
  expect((await configured(config).scan()).verdict).toBe('incomplete');
});

it('lets an option win over a threshold', async () => {
  const project = configured({ thresholds: { failOn: 'none' } });
  expect((await project.scan()).verdict).toBe('clean');
  expect((await project.scan({ failOn: 'low' })).verdict).toBe('findings');
});

it.each([
  ['UTF-8 with a BOM and CRLF', (text: string) => Buffer.from(`\ufeff${text}\r\n`)],
  ['UTF-16', (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le')],
])('reads %s', async (_, encode) => {
  const project = new Project({ 'é.js': BUG, [FILE]: encode('{"exclude":["é.js"]}') });
  expect(outcomes(await project.scan())).toEqual({ 'é.js': 'skipped excluded' });
});

it('names a file that has no effect, because it is ignored or in the wrong folder', async () => {
  const project = configured(
    { exclude: ['a.js'] },
    { '.gitignore': `/${FILE}`, 'app/a.js': BUG, [`app/${FILE}`]: '{}' },
  );
  const result = await project.scan({ paths: ['app'] });
  expect(outcomes(result)).toEqual({ 'app/a.js': 'scanned' });
  expect(result.report.run.notices).toEqual([
    expect.stringContaining(`app/${FILE} was not read`),
    expect.stringContaining('Git ignores it'),
  ]);
});

it.each([
  ['{"verify":"touch x","baseUrl":"http://b"}', 'unknown key "verify", "baseUrl"'],
  ['{"exclude":"dist"}', 'exclude: '],
  ['{"exclude":["a","!b"]}', 'exclude[1]: '],
  ['{"rules":{"comand-injection":false}}', 'rules: unknown key "comand-injection"'],
  ['{"rules":{"xss":"off"}}', 'rules.xss: '],
  ['{"models":[{"nonsense":1}]}', 'models[0]'],
  ['{"thresholds":{"chunkSize":0}}', 'thresholds.chunkSize: '],
  ['{\n"exclude": [],\n}', 'line 3, column 1'],
  ['[]', 'expected object'],
  ['', 'is not JSON'],
])('names the file and the fault in %s', async (text, fault) => {
  const error: unknown = await new Project({ [FILE]: text })
    .scan()
    .catch((cause: unknown) => cause);
  expect(error).toMatchObject({ code: 'invalid-config', message: expect.stringContaining(fault) });
  expect(String(error)).toContain(FILE);
});
