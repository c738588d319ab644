import { expectFixes } from '../harness.js';
import { itWithPython, python, route } from './applications.js';
import { command, declined, file, redirect, yaml } from './cases.js';

const view = (head: string, body: string): string => route('flask', head, body);

itWithPython('patched paths stay inside their folders', () => {
  const opening = (path: string, head = '', first = ''): string =>
    view(`import os\nfrom pathlib import Path\n${head}`, `${first}return [open(${path}).read()]`);
  const sibling = ['../secret.txt', '../docs-private/secret.txt'];
  const absolute = (source: string): string =>
    source.replace("get('name', '')", "get('name', '').replace('ROOT', os.getcwd())");
  return expectFixes(python('flask', { 'settings.py': "DOCS = 'docs/'\nBASE = 'docs'\n" }), {
    join: file(opening("os.path.join('docs', name)"), sibling),
    'an absolute path': {
      ...file(absolute(opening("os.path.join('docs', name)")), ['ROOT/secret.txt']),
      ordinary: [{ name: 'a.txt' }, { name: 'ROOT/docs/a.txt' }],
    },
    'f-string': file(opening("f'{folder}/{name}'", '', "folder = 'docs'\n"), sibling),
    format: file(opening("'docs/{}'.format(name)")),
    'a setting that ends in a slash': file(
      opening('settings.DOCS + name', 'import settings'),
      sibling,
    ),
    pathlib: file(
      view('from pathlib import Path', "return [(Path('uploads') / 'alice' / name).read_text()]"),
      ['../bob/secret.txt'],
    ),
    joinpath: file(opening("Path('docs').joinpath(name)")),
    send_file: file(
      view(
        'import os\nfrom flask import send_file',
        "path = os.path.abspath(os.path.join('docs', name))\nreturn send_file(path)",
      ),
    ),
    "the user's own folder": file(
      opening("os.path.join('uploads', user, name)", '', "user = os.environ.get('WHO', 'alice')\n"),
      ['../bob/secret.txt'],
    ),
    'a folder inside an argument': file(opening("os.path.join('uploads', f'alice/{name}')"), [
      '../bob/secret.txt',
    ]),
    'two inputs': {
      ...file(opening("os.path.join('uploads', request.args.get('user', 'alice'), name)")),
      triggers: [{ name: '../bob/secret.txt' }, { user: '..', name: 'secret.txt' }],
    },
    'two inputs in one text': {
      ...file(
        opening("f'uploads/{user}/{name}'", '', "user = request.args.get('user', 'alice')\n"),
      ),
      triggers: [{ name: '../bob/secret.txt' }, { user: '..', name: 'secret.txt' }],
    },
    'each branch': {
      ...file(
        opening(
          'path',
          '',
          "if 'own' in request.args:\n    path = 'uploads/alice/' + name\nelse:\n    path = 'docs/' + name\n",
        ),
      ),
      triggers: [{ name: '../secret.txt' }, { own: 1, name: '../bob/secret.txt' }],
    },
    'a helper that opens': file(
      view(
        'def load(path):\n    return open(path).read()',
        "return [load('secret.txt')[:1], load('docs/' + name)]",
      ),
    ),
    'a helper that joins': file(
      opening('locate(name)', "def locate(one):\n    return os.path.join('docs', one)"),
    ),
    'names that are taken': file(
      view(
        "os = abort = 'x'\n_inside = 1",
        "return [open('docs/' + name).read(), os, abort, _inside]",
      ),
    ),
    'no folder': declined(opening('name'), /does not follow a fixed folder/),
    'a folder with no slash': declined(
      opening('settings.BASE + name', 'import settings'),
      /ends in a slash|fixed folder/,
    ),
    'decoded after it is joined': declined(
      opening("unquote('docs/' + name)", 'from urllib.parse import unquote'),
      /changed by/,
    ),
    'a folder of its own': declined(
      opening("os.path.join('uploads', own)", '', "own = 'alice/' + name\n"),
      /folder of its own/,
    ),
    'a path that a record holds': declined(
      opening(
        "os.path.join('docs', record.file_path)",
        'class Record:\n    def __init__(self, one):\n        self.file_path = one',
        'record = Record(name)\n',
      ),
      /absolute path on purpose/,
    ),
    'a default elsewhere': declined(
      opening("os.path.join('docs', name or '/etc/motd')"),
      /on purpose/,
    ),
    'a new folder each time': declined(
      opening('Path(tempfile.mkdtemp()) / name', 'import tempfile'),
      /may do more/,
    ),
  });
});

itWithPython('patched commands take input as one argument', () => {
  const running = (line: string, first = '', head = ''): string =>
    view(
      `import os\nimport subprocess\n${head}`,
      `${first}return [subprocess.run(${line}, shell=True, capture_output=True, text=True).stdout]`,
    );
  const words = ['a', 'żółw', 'a.b/c', ''];
  const after = ['a; cat secret.txt', '$(cat secret.txt)', 'a\ncat secret.txt'];
  return expectFixes(python('flask'), {
    'f-string': command(running("f'echo [ {name} ]'"), words, after),
    'a pipe': command(running("'echo %s | tr a b' % name"), words, after),
    popen: command(view('import os', "return [os.popen('echo ' + name).read()]"), words, after),
    system: command(
      view(
        'import os',
        "status = os.system('echo {} > out.txt'.format(name))\nreturn [status, open('out.txt').read()]",
      ),
      words,
      ['$(cat secret.txt)'],
    ),
    'double quotes': command(
      running(`f'echo "{name}" "<{name}>"'`),
      [...words, "O'Brien", 'two  words'],
      ['$(cat secret.txt)', '"; cat secret.txt; "'],
    ),
    'single quotes': command(
      running(`"echo 'to " + name + ", with {love}'"`),
      [...words, '$HOME "x"', '-1'],
      ["'; cat secret.txt; '"],
    ),
    'an option': command(running(`f'sort "{name}"'`), ['docs/a.txt'], ['-u" "secret.txt'], 400),
    'a folder': command(
      running(`f'cat "docs/{name}"'`),
      ['a.txt', 'two words.txt', 'sub/b.txt'],
      ['../secret.txt'],
      400,
    ),
    'added piece by piece': command(
      running(
        'line',
        "line = f'{TOOL} a'\nif name:\n    line += f' {name}'\nprint(line)\n",
        "TOOL = 'echo'",
      ),
      words,
      after,
    ),
    'a helper that runs it': command(
      view(
        'import subprocess\ndef run(line):\n    return subprocess.getoutput(line)',
        "return [run('echo ' + name), run('echo b')]",
      ),
      words,
      after,
    ),
    'the whole command': declined(running('name'), /not put together/),
    'several arguments': declined(
      running("'ls ' + flags", "flags = request.args['flags']\n"),
      /several arguments/,
    ),
    'a second shell': declined(running("f'ssh box ls {name}'"), /runs what its arguments/),
    'a pipe into a shell': declined(running("f'echo {name} | sh'"), /runs what its arguments/),
    'code for an interpreter': declined(
      running(`f'python3 -c "{name}"'`),
      /runs what its arguments/,
    ),
    'a file that is written': declined(running("f'date > {name}'"), /file that the shell opens/),
    substitution: declined(running("f'echo $(dirname {name})'"), /uses the shell's/),
    escaped: declined(
      running(`f'echo "{name}"'`, `name = name.replace('"', '\\\\"')\n`),
      /escapes of its own/,
    ),
    Windows: declined(running("f'ping.exe {name}'"), /Windows/),
  });
});

itWithPython('patched redirects stay on the site', () => {
  const leaving = (target: string, first = '', head = ''): string =>
    view(
      `from flask import redirect, url_for\n${head}`,
      `name = name.replace('HOST', request.host)\n${first}return redirect(${target})`,
    );
  const slashes = ['//evil.example', '/\\evil.example', '/\t/evil.example'].map((name) => ({
    name,
  }));
  return expectFixes(python('flask'), {
    plain: redirect(leaving("name or url_for('.handle')")),
    'a check that falls short': redirect(
      leaving('target', "target = name if name.startswith('/') else '/'\n"),
      { triggers: slashes },
    ),
    'a slash before it': redirect(leaving("'/' + name"), {
      ordinary: [{ name: 'home' }, { name: '' }],
      triggers: [{ name: '/evil.example' }],
    }),
    'a fallback on another site': redirect(leaving("name or 'https://docs.example/'"), {
      ordinary: [{ name: '/home' }, { name: '' }],
    }),
    'a default on another site': declined(
      leaving("request.args.get('next', 'https://docs.example/')"),
      /on purpose/,
    ),
    OAuth: declined(leaving("request.args['redirect_uri']"), /meant to lead to another site/),
    'a list of sites': declined(
      leaving(
        'name',
        "if not name.startswith(PARTNER):\n    return 'no'\n",
        "PARTNER = 'https://partner.example'",
      ),
      /sites that it allows/,
    ),
  });
});

itWithPython('patched YAML builds no objects', () => {
  const loading = (call: string, head = 'import yaml'): string =>
    view(head, `return [repr(${call})]`);
  return expectFixes(python('flask'), {
    Loader: yaml(loading('yaml.load(name, Loader=yaml.Loader)')),
    'the C loader': yaml(loading('yaml.load(name, yaml.CLoader)')),
    load_all: yaml(loading('list(yaml.load_all(name, yaml.UnsafeLoader))')),
    'imported names': yaml(loading('load(name, Loader=Loader)', 'from yaml import Loader, load')),
    "the program's own answer": yaml(
      view(
        'import yaml',
        "try:\n    return [repr(yaml.unsafe_load(name))]\nexcept yaml.YAMLError:\n    return 'bad', 422",
      ),
      422,
    ),
    'a loader of its own': declined(
      loading('yaml.load(name, Own)', 'import yaml\nclass Own(yaml.Loader):\n    pass'),
      /program's own/,
    ),
    'a round trip': declined(loading('yaml.dump(yaml.unsafe_load(name))'), /yaml.dump/),
    pickle: declined(
      loading('pickle.loads(request.data)', 'import pickle'),
      /only a call of PyYAML/,
    ),
  });
});
