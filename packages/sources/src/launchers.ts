import { posix } from 'node:path';

const DOCKERFILE = /^(?:(?:Docker|Container)file(?:\.[\w.-]+)?|[\w.-]+\.dockerfile)$/i;
const FOR_TESTS = /(?:^|[^a-z])(?:tests?|e2e|bench(?:marks?)?|lint)(?![a-z])/i;
const RUNTIME =
  /^(?:node(?:js|mon)?|tsx|(?:ts|babel)-node(?:-\w+)?|bun|deno|electron|pm2(?:-runtime)?|forever|supervisor|python[\d.]*|uv|uvicorn|gunicorn|hypercorn|daphne|granian|waitress-serve|uwsgi|flask|fastapi|streamlit|celery)$/;
const TEST_RUNNER = /^(?:--test|pytest|unittest|jest|mocha|vitest|ava|tap|playwright|cypress)$/;
const PACKAGE_MANAGER = /^(?:npm|yarn|pnpm|bun|npm-run-all|run-[ps]|concurrently)$/;
const ENTRY_POINT = /^[\s"'[]{0,40}([\w.-]{1,80})["']? ?= ?["']?([\w.]{1,200}):\w/gm;
const MOST_WORDS = 200;

type Scripts = ReadonlyMap<string, string>;

/**
 * What a manifest, a Procfile or a Dockerfile starts. Each program comes as the places where it may
 * be, likeliest first, which may lack an extension. Any other file gives none, and is not read.
 */
export function launchedPaths(path: string, textOf: (path: string) => string): string[][] {
  const [folder, name] = [posix.dirname(path), posix.basename(path)];
  const scripts = (): Scripts => scriptsIn(textOf(posix.join(folder, 'package.json')));
  const below = (starts: readonly string[], paths: readonly string[]): string[] =>
    paths.flatMap((one) => starts.map((start) => posix.join(start, one)));
  if (name === 'package.json' || name === 'Procfile') {
    const known = scripts();
    const commands =
      name === 'Procfile'
        ? [...textOf(path).matchAll(/^([\w-]+):(.*)/gm)]
            .filter(([, type = '']) => !FOR_TESTS.test(type))
            .map(([, , command = '']) => command)
        : ['start', 'start:prod', 'start:production'].flatMap((one) => known.get(one) ?? []);
    return commands.flatMap((one) => programsOf(one, known)).map((some) => below([folder], some));
  }
  if (DOCKERFILE.test(name) && !FOR_TESTS.test(name)) {
    const text = textOf(path).replace(/\\\r?\n/g, ' ');
    const all = (instruction: RegExp): string[] =>
      [...text.matchAll(instruction)].map(([, rest = '']) => rest.trim());
    const workdir = all(/^[ \t]*WORKDIR (.*)/gim).at(-1) ?? '.';
    const entry = all(/^[ \t]*ENTRYPOINT (.*)/gim).at(-1) ?? '';
    const known = scripts();
    // The image's folders are not the repository's, so only the end of a path is known.
    return ['', ...all(/^[ \t]*CMD (.*)/gim)]
      .flatMap((command) => programsOf(`${entry} ${command}`, known))
      .map((some) => some.flatMap((one) => endsOf(posix.resolve('/', workdir, one))))
      .map((some) => below([folder, '.'], some));
  }
  if (!/^(?:pyproject\.toml|setup\.(?:py|cfg))$/.test(name)) return [];
  const sections = textOf(path).split(/^(?=\[)/m);
  const lists = sections.filter((text) => /^\[.*scripts["']?\]|console_scripts/.test(text));
  return [
    ...lists
      .join('\n')
      .replace(/[[,](?= ?["'])/g, '\n')
      .matchAll(ENTRY_POINT),
  ]
    .filter(([, command = '']) => !FOR_TESTS.test(command))
    .map(([, , module = '']) => below([folder, `${folder}/src`], [module.replaceAll('.', '/')]));
}

function scriptsIn(json: string): Scripts {
  try {
    const { scripts } = JSON.parse(json) as { scripts?: object };
    return new Map(Object.entries(scripts ?? {}).map(([name, text]) => [name, String(text)]));
  } catch {
    // The resolver reports a broken manifest.
    return new Map();
  }
}

/** The words of a command line that may name a file which it runs, or a Python module. */
function programsOf(line: string, scripts: Scripts, seen: Set<string> = new Set()): string[][] {
  let folder = '.';
  return line.split(/&&|\|\||[;&|]/).flatMap((command) => {
    const words = command.match(/[^\s"',=[\]()]+/g)?.slice(0, MOST_WORDS) ?? [];
    if (words[0] === 'cd') folder = words[1] ?? folder;
    if (words.some((word) => TEST_RUNNER.test(word))) return [];
    const called = words.some((word) => PACKAGE_MANAGER.test(word)) ? words : [];
    const inner = called.flatMap((word) => {
      const name = word.replace(/^npm:/, '');
      const script = seen.has(name) || FOR_TESTS.test(name) ? undefined : scripts.get(name);
      return script === undefined ? [] : programsOf(script, scripts, seen.add(name));
    });
    const runtime = words.findIndex((word) => RUNTIME.test(posix.basename(word)));
    const run = runtime < 0 ? words.slice(0, 1) : words.slice(runtime + 1);
    const own = run
      .filter((word, at) => !word.startsWith('-') && !/^--(?:ignore|watch)/.test(run[at - 1] ?? ''))
      .map((word) => word.replace(/:.*/, ''))
      .map((word) => (word.includes('/') ? [word] : [word, word.replaceAll('.', '/')]))
      .map((some) => some.map((one) => (one.startsWith('/') ? one : posix.join(folder, one))));
    return [...inner, ...own];
  });
}

/** `/app/a/b` gives `app/a/b`, `a/b` and `b`. */
function endsOf(path: string): string[] {
  const parts = path.split('/').slice(1, 12);
  return parts.map((_, at) => parts.slice(at).join('/'));
}
