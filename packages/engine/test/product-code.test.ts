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

const PAGE_BUG = 'eval(location.hash.slice(1));\n';
const manifest = (fields: object) => ({ 'package.json': JSON.stringify(fields) });
const start = (command: string) => manifest({ scripts: { start: command, web: 'tsx demo/a' } });

it.each([
  [manifest({ main: 'demo/a' }), 'demo/a.js:5'],
  [manifest({ bin: { a: './demo/a.js' } }), 'demo/a.js:5'],
  [manifest({ exports: { './a': { require: './demo/a.js' } } }), 'demo/a.js:5'],
  [start('PORT=1 nodemon --ignore demo/b.py demo/a.js'), 'demo/a.js:5'],
  [start('cd demo && node a'), 'demo/a.js:5'],
  [start('npm run web'), 'demo/a.js:5'],
  [{ Procfile: 'web: gunicorn -w 2 "demo.b:create()"\n' }, 'demo/b.py:6'],
  [{ Dockerfile: 'WORKDIR /srv/demo\nENTRYPOINT ["node"]\nCMD ["a.js"]\n' }, 'demo/a.js:5'],
  [{ 'docker/Dockerfile': 'CMD python \\\n /app/demo/b.py\n' }, 'demo/b.py:6'],
  [{ 'pyproject.toml': '[project.scripts]\nshop = "demo.b:main"\n' }, 'demo/b.py:6'],
  [{ 'setup.py': "setup(entry_points={'console_scripts': ['s=demo.b:main']})" }, 'demo/b.py:6'],
  [{ 'index.html': '<script defer src="demo/c.js?v=2"></script>' }, 'demo/c.js:1'],
  [{ 'views/a.ejs': '<script src="<%= base %>/demo/c.js"></script>' }, 'demo/c.js:1'],
  [start('node --test demo/a.js'), undefined],
  [{ 'Dockerfile.test': 'CMD node demo/a.js' }, undefined],
  [
    { 'demo/package.json': '{"main":"a.js"}', 'demo/a.html': '<script src=c.js></script>' },
    undefined,
  ],
  [{ 'a.html': '<!-- <script src="demo/c.js"> --><script src="//cdn.test/demo/c.js">' }, undefined],
  [{ 'a.html': '<script src="mocha.js"></script><script src="demo/c.js"></script>' }, undefined],
  [
    { 'a.html': '<script src="vendor/d.js"></script><script src="demo/e.min.js"></script>' },
    undefined,
  ],
  [
    { 'Gruntfile.js': requiring('demo/a', 'build/task'), 'build/task.js': requiring('../demo/c') },
    undefined,
  ],
])('takes what %j starts for product code: %s', async (files, place) => {
  const result = await new Project({
    'src/a.js': CLEAN,
    'demo/a.js': BUG,
    'demo/b.py': VIEW,
    ...Object.fromEntries(
      ['demo/c.js', 'demo/e.min.js', 'vendor/d.js'].map((one) => [one, PAGE_BUG]),
    ),
    ...files,
  }).scan();
  expect(places(result)).toEqual(place ? [place] : []);
});
