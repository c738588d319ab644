import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createResolver } from '../src/index.js';
import { snapshotOf } from './memory-repository.js';

type Answers = Record<string, string | undefined>;

const empty = (paths: string): Record<string, string> =>
  Object.fromEntries(paths.split(/\s+/).map((path) => [path, '']));

function check(files: Record<string, string>, from: string, expected: Answers): void {
  const resolver = createResolver(snapshotOf({ [from]: '', ...files }));
  const targets = resolver.resolveAll(from, Object.keys(expected));
  expect(Object.fromEntries(targets)).toEqual(expected);
}

describe('Python imports', () => {
  const app = empty(`app/__init__.py app/models.py app/email.py app/requests.py app/both.py
    app/both/__init__.py app/api/__init__.py app/api/views.py app/utils/json.py app/utils/yaml.py`);

  it('follows relative imports, but not out of the repository', () => {
    check(app, 'app/api/views.py', {
      '.': 'app/api/__init__.py',
      '..': 'app/__init__.py',
      '..models': 'app/models.py',
      '..models.User': undefined,
      '..utils': undefined,
      '..utils.json': 'app/utils/json.py',
      '...app.email': 'app/email.py',
      '....app.email': undefined,
    });
  });

  it('follows absolute imports, and prefers a package to a module', () => {
    check(app, 'app/api/views.py', {
      app: 'app/__init__.py',
      'app.email': 'app/email.py',
      'app.both': 'app/both/__init__.py',
      'app.utils.json': 'app/utils/json.py',
      'app.missing': undefined,
    });
  });

  it.each(['app/models.py', 'app/main.py', 'app/utils/text.py'])(
    'lets no module of a package hide a library from %s',
    (from) => {
      const files = { ...app, 'app/main.py': 'import requests\nfrom app import models' };
      check(files, from, {
        email: undefined,
        json: undefined,
        requests: undefined,
        yaml: undefined,
      });
    },
  );

  it.each([
    ['requirements.txt', '# tools\r\nPyYAML==6.0\r\nredis\r\n'],
    ['pyproject.toml', '[project]\ndependencies = [\n  "redis[fast]>=5",\n  "pyyaml",\n]'],
    ['pyproject.toml', '[tool.poetry.dependencies]\nredis = "^5"\nPyYAML = "*"'],
    ['setup.py', 'setup(install_requires=["redis", "PyYAML>=6"], packages=["models"])'],
    ['setup.cfg', '[options]\ninstall_requires =\n    redis\n    PyYAML>=6'],
  ])('knows the libraries of %s where no folder is a package', (name, text) => {
    const files = { ...empty('app/yaml.py app/redis.py app/json.py app/models.py'), [name]: text };
    check(files, 'app/views.py', {
      yaml: undefined,
      redis: undefined,
      json: undefined,
      models: 'app/models.py',
      'app.redis': 'app/redis.py',
    });
  });

  it('lets a module at the top of a project hide a library, as Python does', () => {
    check(empty('secrets.py html/parser.py celery.py'), 'celery.py', {
      secrets: 'secrets.py',
      'html.parser': undefined,
      celery: undefined,
    });
  });

  it.each([
    ['src', 'pyproject.toml', ''],
    ['lib', 'pyproject.toml', '[tool.setuptools.packages.find]\nwhere = ["lib"]'],
    ['lib', 'pyproject.toml', 'packages = [{ include = "shop", from = "lib" }]'],
    ['lib', 'setup.py', "setup(package_dir={'': 'lib'})"],
    ['lib', 'setup.cfg', 'package_dir =\n    =lib'],
  ])('finds packages under %s by %s', (folder, name, text) => {
    const files = { ...empty(`${folder}/shop/__init__.py ${folder}/shop/db.py`), [name]: text };
    check(files, 'tools/seed.py', { 'shop.db': `${folder}/shop/db.py` });
  });

  it('keeps projects apart, and finds one by its name', () => {
    const files = {
      ...empty(`a/manage.py a/core/__init__.py a/core/db.py b/setup.py b/core/__init__.py
        b/core/db.py b/core/only.py libs/x/src/acme_auth/__init__.py`),
      'libs/x/pyproject.toml': '[project]\nname = "acme-auth"',
      'a/requirements.txt': 'acme-auth',
    };
    check(files, 'a/core/views.py', {
      'core.db': 'a/core/db.py',
      'core.only': undefined,
      acme_auth: 'libs/x/src/acme_auth/__init__.py',
    });
  });

  it('starts at the top of a package chain, and joins the parts of a namespace package', () => {
    const files = empty('server/shop/__init__.py server/shop/db.py server/ns/a.py src/ns/b.py');
    check(files, 'server/shop/api/views.py', {
      'shop.db': 'server/shop/db.py',
      ns: undefined,
      'ns.a': 'server/ns/a.py',
      'ns.b': 'src/ns/b.py',
    });
  });

  it("looks in a script's own folder", () => {
    const tool = { 'bin/tool': '#!/usr/bin/env python3', 'bin/helper.py': '' };
    check(tool, 'bin/tool', { helper: 'bin/helper.py' });
    const started = { ...app, 'app/main.py': 'import models' };
    check(started, 'app/api/views.py', { models: 'app/models.py', email: undefined });
  });

  it('S3: names only Python files of the snapshot', () => {
    const resolver = createResolver(snapshotOf({ ...app, 'app/x.js': '' }));
    const piece = fc.constantFrom('.', '/', '\\', 'app', 'models', 'x', '.py', '.js', '__init__');
    fc.assert(
      fc.property(fc.array(piece), (pieces) => {
        const found = resolver.resolve('app/api/views.py', pieces.join(''));
        expect(found === undefined || found in app).toBe(true);
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});
