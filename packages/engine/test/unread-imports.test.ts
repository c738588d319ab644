import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { repository } from './git-project.js';
import { ACROSS_FILES, BUG, CLEAN, Project, outcomes, places } from './project.js';

const requiring = (...paths: string[]) => paths.map((path) => `require('./${path}');\n`).join('');

it('analyses an imported file whatever its extension', async () => {
  const result = await new Project({
    'package.json': '{"private":true}',
    'main.js': requiring('handler', 'old.inc', 'notes.adoc', 'VERSION?raw'),
    handler: BUG,
    'old.inc': BUG,
    'notes.adoc': '= Notes',
    VERSION: '1.2.3',
  }).scan();
  expect(places(result).sort()).toEqual(['handler:5', 'old.inc:5']);
  expect(Object.keys(outcomes(result))).toEqual(['handler', 'main.js', 'old.inc']);
});

it("lists ignored settings and a tool's output, and stays complete", async () => {
  const result = await repository({
    '.gitignore': 'config.js\nlocal.py\ngenerated/\nbuild/\n*.json\nunused.js\n',
    'main.js': requiring('config', 'generated/prisma', 'build/server.js', 'keys.json', 'absent'),
    'app/settings.py': 'from .local import *\n',
    'app/local.py': "SECRET_KEY = 'quince-harbour-12'\n",
    'config.js': "module.exports = { password: 'quince-harbour-12' };\n",
    'generated/prisma/index.js': BUG,
    'build/server.js': BUG,
    'keys.json': '{}',
    'unused.js': BUG,
  }).scan();
  expect(result.verdict).toBe('clean');
  expect(outcomes(result)).toEqual({
    'app/local.py': 'not-analysed ignored',
    'app/settings.py': 'scanned',
    'build/server.js': 'skipped generated',
    'config.js': 'not-analysed ignored',
    'generated/prisma/index.js': 'skipped generated',
    'main.js': 'scanned',
  });
});

it('is incomplete while ignored code takes requests, until it is named or excluded', async () => {
  const repo = repository({
    '.gitignore': 'lib/\n',
    'main.js': requiring('lib'),
    'lib/index.js': requiring('routes'),
    'lib/routes.js': BUG,
  });
  const result = await repo.scan();
  expect(result.verdict).toBe('incomplete');
  expect(outcomes(result)['lib/routes.js']).toBe('not-analysed ignored-code');
  expect(places(await repo.scan({ paths: ['.', 'lib'] }))).toEqual(['lib/routes.js:5']);
  expect((await repo.scan({ exclude: ['lib'] })).verdict).toBe('clean');
  expect((await repo.scan({ base: 'main' })).verdict).toBe('clean');
});

it('never follows a link out of the repository, and says so', async () => {
  const repo = repository({ 'main.js': CLEAN, '../elsewhere/a.js': BUG });
  repo.write('main.js', requiring('api/a', 'b', 'config', '../elsewhere/a'));
  symlinkSync('../elsewhere', join(repo.root, 'api'));
  for (const name of ['b.js', 'config.js']) symlinkSync('../elsewhere/a.js', join(repo.root, name));
  repo.git('add', '-A');
  for (const options of [{}, { base: 'main' }, { staged: true }]) {
    const result = await repo.scan(options);
    expect([result.verdict, ...places(result)]).toEqual(['incomplete']);
    expect(outcomes(result)).toEqual({
      api: 'not-analysed linked-code',
      'b.js': 'not-analysed linked-code',
      'config.js': 'not-analysed symlink',
      'main.js': 'scanned',
    });
    expect(result.report.run.notices.join()).toContain('An import of main.js leads outside');
  }
  expect((await repo.scan({ exclude: ['api', 'b.js'] })).verdict).toBe('clean');
});

it('follows a flow through a link inside the repository', async () => {
  const { 'lib/run.js': run, ...others } = ACROSS_FILES;
  const project = new Project({ ...others, 'examples/shared/run.js': run });
  symlinkSync('examples/shared', join(project.root, 'lib'));
  expect(places(await project.scan())).toEqual(['examples/shared/run.js:3']);
});
