import { existsSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { devNull } from 'node:os';
import { join, posix } from 'node:path';
import { BugHunterError, decode, readJsonFile } from '@bug-hunter/contracts';
import { z } from 'zod';
import { folderInside, realRoot } from './folders.js';
import type { CheckKind, VerificationPlanInput } from './plan.js';

type Proposal = VerificationPlanInput['checks'][number];

const manifestSchema = z.object({
  packageManager: z.string().optional(),
  scripts: z.record(z.string(), z.unknown()).default({}),
});

/** In the order that they run: tests may need the build. The first name that exists is taken. */
const SCRIPTS: readonly (readonly [CheckKind, readonly string[]])[] = [
  ['build', ['build']],
  ['typecheck', ['typecheck', 'type-check', 'check-types', 'check:types', 'tsc']],
  ['test', ['test']],
  ['lint', ['lint']],
];
const TSC: string = 'node_modules/typescript/bin/tsc';
/** A folder on a line of its own, or after `use`. */
const GO_USE = /^[ \t]*(?:use[ \t]+)?"?([\w./-]+)"?[ \t\r]*(?:\/\/|$)/gm;
const PYTHON_SETTINGS: readonly string[] = [
  'pyproject.toml',
  'setup.cfg',
  'tox.ini',
  'requirements.txt',
  'requirements-dev.txt',
];

/** A plan for the npm, pytest, Go and Cargo projects at `root`. It reads files and runs nothing. */
export function proposePlan(root: string): VerificationPlanInput {
  const real = realRoot(root);
  const checks = [nodeChecks, pythonChecks, goChecks, cargoChecks].flatMap((find) => find(real));
  if (checks.length > 0) return { schemaVersion: 1, checks };
  throw new BugHunterError('nothing-to-verify', `Found no check to propose in ${real}.`, {
    hint: 'It needs package.json scripts, pytest tests, go.mod or Cargo.toml. Or write a plan.',
  });
}

function propose(tool: string, kind: CheckKind, command: string[]): Proposal {
  const required = kind === 'typecheck' || kind === 'test';
  return { id: `${tool}-${kind}`, kind, command, required, timeoutMs: 300_000 };
}

function isFile(root: string, path: string): boolean {
  return existsSync(join(root, path)) && statSync(join(root, path)).isFile();
}

function nodeChecks(root: string): Proposal[] {
  if (!isFile(root, 'package.json')) return [];
  const { scripts, packageManager = '' } = readJsonFile(join(root, 'package.json'), manifestSchema);
  const tool = /^(pnpm|yarn)@/.exec(packageManager)?.[1] ?? 'npm';
  const usable = (name: string): boolean => {
    const script = scripts[name];
    return typeof script === 'string' && /\S/.test(script) && !script.includes('no test specified');
  };
  return SCRIPTS.flatMap(([kind, names]): Proposal[] => {
    const name = names.find(usable);
    // CI keeps test runners out of watch mode.
    if (name) return [{ ...propose(tool, kind, [tool, 'run', name]), env: { CI: 'true' } }];
    const compiles = kind === 'typecheck' && isFile(root, 'tsconfig.json') && isFile(root, TSC);
    return compiles ? [propose('tsc', kind, ['node', TSC, '--noEmit'])] : [];
  });
}

function pythonChecks(root: string): Proposal[] {
  const namesPytest = (file: string): boolean =>
    isFile(root, file) && /\bpytest\b/.test(decode(readFileSync(join(root, file))).text);
  const hasTests = (path: string): boolean => {
    const folder = folderInside(root, path);
    const names = folder === undefined ? [] : readdirSync(folder);
    return names.some((name) => /^(pytest\.ini|(conftest|test_.*|.*_test)\.py)$/.test(name));
  };
  if (!PYTHON_SETTINGS.some(namesPytest) && !['.', 'tests', 'test'].some(hasTests)) return [];
  const [local, global] =
    process.platform === 'win32' ? ['Scripts/python.exe', 'python'] : ['bin/python', 'python3'];
  const python = [`.venv/${local}`, `venv/${local}`].find((path) => isFile(root, path)) ?? global;
  return [propose('pytest', 'test', [python, '-m', 'pytest', '-q'])];
}

/** The root, or the folders inside it that its workspace uses. */
function goModules(root: string): string[] {
  const work = isFile(root, 'go.work') ? decode(readFileSync(join(root, 'go.work'))).text : '';
  const used = [...work.matchAll(GO_USE)].map(([, folder = '']) => posix.join(folder, '.'));
  return [...new Set(used.length > 0 ? used : ['.'])].filter(
    (folder) => folderInside(root, folder) !== undefined && isFile(root, `${folder}/go.mod`),
  );
}

function goChecks(root: string): Proposal[] {
  const packages = goModules(root).map((folder) => (folder === '.' ? './...' : `./${folder}/...`));
  if (packages.length === 0) return [];
  return [
    propose('go', 'typecheck', ['go', 'build', '-o', devNull, ...packages]),
    propose('go', 'test', ['go', 'test', ...packages]),
    propose('go', 'static', ['go', 'vet', ...packages]),
  ];
}

function cargoChecks(root: string): Proposal[] {
  if (!isFile(root, 'Cargo.toml')) return [];
  return [
    propose('cargo', 'typecheck', ['cargo', 'check', '--workspace']),
    propose('cargo', 'test', ['cargo', 'test', '--workspace']),
  ];
}
