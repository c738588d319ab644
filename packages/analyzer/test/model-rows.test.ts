import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { analyze, resolveLanguage } from '../src/analyze.js';
import { Locator } from '../src/evidence/locator.js';
import { mapApplication } from '../src/map/application.js';
import { LIBRARY_MODELS } from '../src/models/index.js';
import { rowMatches } from '../src/resolve/row-matches.js';
import { ALL_RULES } from '../src/rules/index.js';
import { expectMarks, load } from './fixture.js';
import { EVERY_KIND, readProject } from './project.js';

// The fixtures of `models/LANGUAGE/NAME.ts` are `fixtures/NAME` and `fixtures/NAME.*` beside it.
// Those of a rule's own rows are `rules/fixtures/ID.*`.
const root = fileURLToPath(new URL('../src/models', import.meta.url));
/** A rule only consults the sinks of these kinds. */
const CONSULTED = ['setting', 'view', 'jwt', 'credential'];

const line = ({ file, startLine }) => `${file}:${startLine}`;

/** The rows that a fixture matches. A source or a sink must also be on the line of a trace's step. */
async function rowsShownBy(language, files) {
  const project = await readProject(files);
  const analysis = await analyze({ ...project, rules: EVERY_KIND });
  expectMarks(files, analysis);
  const traced = new Set(
    [...analysis.claims, ...analysis.hypotheses].flatMap(({ trace }) =>
      trace.map(({ location }) => line(location)),
    ),
  );
  const modules = project.modules.filter(({ ir }) => ir.language === language);
  const r = resolveLanguage(language, { ...project, modules });
  await mapApplication(r, project.packages, project.files, async () => {});
  const locator = new Locator(r.program, project.readText);
  const needsTrace = ({ type, kind, variety }) =>
    type === 'source' || (type === 'sink' && !CONSULTED.includes(kind) && variety !== 'enables');
  return [...rowMatches(r).entries()]
    .filter(
      ([row, nodes]) =>
        !needsTrace(row) || nodes.some((node) => traced.has(line(locator.locate(node)))),
    )
    .map(([row]) => row);
}

async function expectShown(language, rows, folder, owner) {
  const shown = new Set();
  for (const name of readdirSync(join(folder, 'fixtures'))) {
    if (name.split('.')[0] !== owner) continue;
    for (const row of await rowsShownBy(language, load(join(folder, 'fixtures', name))))
      shown.add(row);
  }
  const unmatched = rows.filter((row) => !shown.has(row));
  expect(unmatched.map((row) => `${row.type} ${row.route ?? JSON.stringify(row)}`)).toEqual([]);
}

describe.each(Object.entries(LIBRARY_MODELS))('%s', (language, all) => {
  const folder = join(root, language);
  const fixtures = readdirSync(join(folder, 'fixtures'));
  const libraries = readdirSync(folder)
    .filter((file) => file.endsWith('.ts') && file !== 'index.ts')
    .map((file) => file.slice(0, -3));

  test('each fixture belongs to a file of rows', () => {
    expect(fixtures.filter((name) => !libraries.includes(name.split('.')[0]))).toEqual([]);
  });

  test.each(libraries)('the fixtures of %s match each of its rows', async (library) => {
    const rows = Object.values(await import(join(folder, `${library}.ts`)))
      .filter(Array.isArray)
      .flat();
    expect(
      rows.filter((row) => !all.includes(row)),
      'rows that the index leaves out',
    ).toEqual([]);
    await expectShown(language, rows, folder, library);
  });

  test.each(ALL_RULES.filter(({ models }) => models?.[language]))(
    'the fixtures of $id match each of its rows',
    ({ id, models }) => expectShown(language, models[language], join(root, '../rules'), id),
  );
});
