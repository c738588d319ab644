import { expect, it } from 'vitest';
import { repository, states } from './git-project.js';
import { BUG, CLEAN, Project, outcomes, places } from './project.js';

const requiring = (...paths: string[]) => paths.map((path) => `require('./${path}');\n`).join('');

const VIEW = `import os
from flask import Blueprint, request
routes = Blueprint('grades', __name__)
@routes.get('/run')
def run():
    os.system(request.args['cmd'])
`;

it('analyses what product code imports, whatever it is called', async () => {
  const named = [
    'a.min.js',
    'a.spec.js',
    'dist/a.js',
    'examples/a.js',
    'src/tests/a.js',
    'vendor/a.js',
  ];
  const result = await new Project({
    ...Object.fromEntries(named.map((path) => [path, BUG])),
    'package.json': '{"private":true}',
    'header.js': `// @generated\n${BUG}`,
    'src/other.js': CLEAN,
    'main.js': requiring(...named, 'header'),
  }).scan();
  expect(places(result).sort()).toEqual(
    [...named.map((path) => `${path}:5`), 'header.js:6'].sort(),
  );
  expect(result.report.summary.files).toMatchObject({ skipped: 0, scanned: 9 });
});

it('follows imports at any remove, but not those of tests and their set-up', async () => {
  const result = await new Project({
    'package.json': '{"private":true}',
    'main.ts': "import './tests/one.js';",
    'tests/one.ts': "export * from './two.js';",
    'tests/two.ts': "await import('./three.js');",
    'tests/three.js': `${BUG}require('./one.js');`,
    'tests/main.test.js': requiring('helper'),
    'vitest.config.js': requiring('tests/helper'),
    'tests/helper.js': BUG,
  }).scan();
  expect(places(result)).toEqual(['tests/three.js:5']);
  expect(outcomes(result)).toMatchObject({ 'tests/helper.js': 'skipped test' });
});

it('does so in Python, through packages and through the modules that Django names', async () => {
  const result = await new Project({
    'manage.py': '',
    'app.py': 'from school.tests import routes\n',
    'school/__init__.py': '',
    'school/tests/__init__.py': 'from .test_views import routes\n',
    'school/tests/test_views.py': VIEW,
    'school/tests/test_other.py': VIEW,
    'urls.py': `from django.urls import include, path\nurlpatterns = [path('t/', include('lab.tests.urls'))]\n`,
    'lab/tests/urls.py': `import os
from django.urls import path
def run(request):
    os.system(request.GET['cmd'])
urlpatterns = [path('run', run)]
`,
  }).scan();
  expect(places(result).sort()).toEqual(['lab/tests/urls.py:4', 'school/tests/test_views.py:6']);
});

it('leaves build output to its source, and an excluded file excluded', async () => {
  const result = await new Project({
    'package.json': '{"name":"shop","private":true}',
    'main.js': requiring('dist/app.js', 'tests/a.js'),
    'src/app.ts': BUG,
    'dist/app.js': BUG,
    'tests/a.js': BUG,
  }).scan({ exclude: ['tests'] });
  expect(places(result)).toEqual(['src/app.ts:5']);
  expect(outcomes(result)).toMatchObject({
    'dist/app.js': 'skipped generated',
    'tests/a.js': 'skipped excluded',
  });
});

it('counts a bug as new when a change imports its file, and as old afterwards', async () => {
  const repo = repository({ 'a.js': CLEAN, 'tests/a.js': BUG, 'b.js': `// @generated\n${BUG}` });
  repo.write('a.js', requiring('tests/a', 'b'));
  expect(states(await repo.scan({ base: 'main' }))).toEqual(['new b.js:6', 'new tests/a.js:5']);
  repo.commit();
  expect((await repo.scan({ base: 'HEAD' })).verdict).toBe('clean');
});
