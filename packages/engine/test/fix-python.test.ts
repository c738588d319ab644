import { describe, expect, it } from 'vitest';
import { fix } from '../src/index.js';
import { Project } from './project.js';

/** The patched files, and what became of each finding. No Python is run. */
async function fixed(files: Record<string, string>, canarySize?: number) {
  const { report, changes } = await fix({ ...new Project(files).options, canarySize });
  return {
    after: Object.fromEntries(changes.map(({ path, after }) => [path, after])),
    told: report.outcomes.map(({ status, detail }) => (status === 'fixed' ? status : detail)),
  };
}

const flask = (head: string, body: string): string => `from flask import Flask, request
${head}
app = Flask(__name__)


@app.get('/a')
def view():
    ${body}
`;

describe('a fix of Python', () => {
  it('keeps tabs, double quotes, CRLF and the order of imports', async () => {
    const source = `#!/usr/bin/env python
"""Notes 📝."""
from __future__ import annotations

import json
import sys

from flask import (
\tFlask,
\trequest,
)

app = Flask("notes")


# Shows one.
@app.get("/note")
def note():
\treturn ["📝", open("notes/" + request.args["name"]).read()]
`;
    const { after } = await fixed({ 'app.py': source.replaceAll('\n', '\r\n') });
    const expected = source
      .replace('import sys', 'import os\nimport sys')
      .replace('\trequest,', '\tabort,\n\trequest,')
      .replace('"notes/" + request.args["name"]', '_inside("notes/", $&)')
      .replace(
        '# Shows',
        `def _inside(folder, path):
\troot = os.path.join(os.path.abspath(folder), "")
\tif not (os.path.abspath(path) + os.sep).startswith(root):
\t\tabort(400, "The path leads out of its folder")
\treturn path


$&`,
      );
    expect(after['app.py']).toBe(expected.replaceAll('\n', '\r\n'));
  });

  it('keeps the lines of a query', async () => {
    const query = (...lines: string[]): string =>
      flask(
        "import sqlite3\ndb = sqlite3.connect('db')",
        `return db.execute(\n        ${lines.join('\n        ')}\n    ).fetchall()`,
      );
    const { after } = await fixed({
      'app.py': query('"SELECT a FROM b "', `f"WHERE c = '{request.args['c']}' "`, '"ORDER BY a"'),
    });
    expect(after['app.py']).toBe(
      query('"SELECT a FROM b "', '"WHERE c = ? "', `"ORDER BY a", [request.args['c']]`),
    );
  });

  it('adds a helper and its imports once, also in a later round', async () => {
    const read = (name: string): string =>
      `\n\n@app.get('/${name}')\ndef ${name}():\n    return [open(os.path.join('${name}', request.args['${name}'])).read()]\n`;
    const { after, told } = await fixed(
      { 'app.py': flask('import os', 'pass') + read('b') + read('c') + read('d') },
      1,
    );
    expect(told).toEqual(['fixed', 'fixed', 'fixed']);
    expect(after['app.py']?.match(/def _join_inside\w*|, abort|open\(_join_inside\(/g)).toEqual([
      ', abort',
      'def _join_inside',
      ...Array<string>(3).fill('open(_join_inside('),
    ]);
  });

  const served = {
    'server/app.py': flask('from notes.store import load', "return [load(request.args['name'])]"),
    'notes/__init__.py': '',
    'notes/store.py':
      "import os\n\n\ndef load(name):\n    return open(os.path.join('notes', name)).read()\n",
  };

  it('refuses in the way of the framework that the input came through', async () => {
    const { after } = await fixed({ ...served, 'requirements.txt': 'flask\n' });
    expect(after['notes/store.py']).toMatch(/^import os\nfrom flask import abort\n[^]*abort\(400/);
  });

  it('does not make a library need its optional framework', async () => {
    const manifest =
      '[project]\nname = "notes"\n[project.optional-dependencies]\nserver = ["Flask"]\n';
    const { after } = await fixed({ ...served, 'pyproject.toml': manifest });
    expect(after['notes/store.py']).toContain('raise ValueError(');
    expect(after['notes/store.py']).not.toContain('flask');
  });

  it('follows a value through callers in other files', async () => {
    const { told } = await fixed({
      'app.py': flask('from people import find', "return find(request.args['name'])"),
      'job.py': `import people as p\n\ndef nightly(rows):\n    p.find(input().replace("'", "''"))\n`,
      'people.py': `import sqlite3\n\ndef find(name):\n    return sqlite3.connect('db').execute(f"SELECT 1 FROM a WHERE b = '{name}'").fetchall()\n`,
    });
    expect(told).toEqual([expect.stringMatching(/escapes of its own/)]);
  });

  it('declines a query whose driver could be either of two', async () => {
    const { told } = await fixed({
      'app.py': flask(
        'from flask import g',
        `return g.db.execute(f"SELECT 1 FROM a WHERE b = '{request.args['b']}'")`,
      ),
      'drivers.py': 'import psycopg\nimport sqlite3\n',
    });
    expect(told).toEqual([expect.stringMatching(/which driver/)]);
  });

  it.each([
    ["yaml.add_constructor('!env', print)", /tags of its own/],
    ["class Point(yaml.YAMLObject):\n    yaml_tag = '!point'", /tags of its own/],
    ["DEFAULT = 'a: !!python/tuple [1]'", /Python tags/],
    ["yaml.SafeLoader.add_constructor('!env', print)", /^fixed$/],
  ])('weighs `%s` against the safe YAML loader', async (line, outcome) => {
    const { told } = await fixed({
      'app.py': flask('import yaml', 'yaml.load(request.data, yaml.Loader)'),
      'tags.py': `import yaml\n${line}\n`,
    });
    expect(told).toEqual([expect.stringMatching(outcome)]);
  });
});
