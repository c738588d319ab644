// Usage: npm run check:libraries [-- LIBRARY...], after `npm run build`.
// Checks each package's tarball, with publint and are-the-types-wrong too. Then installs each
// stand-alone library in an empty project outside the checkout, and type-checks and runs its README
// example there.
import assert from 'node:assert/strict';
import {
  closeSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { runNodeOrExit, runNpm } from './commands.mjs';
import { compileExample, packedProblems, readmeExample } from './packed-package.mjs';
import { publishingProblems } from './published-package.mjs';
import { listPackages, root, runtimeDependencies } from './workspace.mjs';

/** @typedef {import('./workspace.mjs').WorkspacePackage} WorkspacePackage */

const packages = listPackages();
const names = process.argv.slice(2);
const libraries = packages.filter(
  ({ folder, manifest }) =>
    manifest.nx?.tags?.some((tag) => /^layer:(standalone|benchmark)$/.test(tag)) &&
    (names.length === 0 || names.includes(basename(folder))),
);
assert.ok(libraries.length >= Math.max(1, names.length), `Unknown library in: ${names.join(' ')}`);

const scratch = mkdtempSync(join(tmpdir(), 'bug-hunter-libraries-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/**
 * A package and those of ours that it declares, directly or not.
 * @param {WorkspacePackage} item @returns {WorkspacePackage[]}
 */
function closure(item) {
  const declared = runtimeDependencies(item.manifest);
  const ours = packages.filter(({ manifest }) => manifest.name in declared);
  return [...new Set([item, ...ours.flatMap(closure)])];
}

/**
 * @param {WorkspacePackage[]} items
 * @returns {Promise<Map<string, string>>} The tarballs, by package name.
 */
async function pack(items) {
  const listing = join(scratch, 'packed.json');
  const output = openSync(listing, 'w');
  const workspaces = items.map(({ folder }) => `--workspace=${folder}`);
  runNpm(['pack', '--json', '--pack-destination', scratch, ...workspaces], {
    stdio: ['ignore', output, 2],
  });
  closeSync(output);
  /** @type {{ name: string, filename: string, files: { path: string }[] }[]} */
  const packed = Object.values(JSON.parse(readFileSync(listing, 'utf8')));
  const problems = [];
  for (const { folder, directory, manifest } of items) {
    const tarball = packed.find(({ name }) => name === manifest.name);
    assert.ok(tarball, `npm did not pack ${folder}.`);
    const paths = tarball.files.map(({ path }) => path);
    const found = await publishingProblems(join(scratch, tarball.filename));
    problems.push(...[...packedProblems(directory, paths), ...found].map((p) => `${folder}: ${p}`));
  }
  if (problems.length > 0) {
    console.error(`${problems.join('\n')}\nIf the build is stale, run "npm run build".`);
    process.exit(1);
  }
  console.log(`${items.length} tarballs are whole, and pass publint and are-the-types-wrong.`);
  return new Map(packed.map(({ name, filename }) => [name, join(scratch, filename)]));
}

/** @param {WorkspacePackage} library @param {Map<string, string>} tarballs */
function tryExample(library, tarballs) {
  const { name } = library.manifest;
  console.log(`${name}: installing, then checking and running its example`);
  const project = mkdtempSync(join(scratch, 'project-'));
  const dependencies = Object.fromEntries(
    closure(library).map(({ manifest }) => [manifest.name, `file:${tarballs.get(manifest.name)}`]),
  );
  const manifest = { private: true, type: 'module', dependencies };
  writeFileSync(join(project, 'package.json'), JSON.stringify(manifest));
  runNpm(['install', '--prefer-offline', '--ignore-scripts', '--loglevel=error'], { cwd: project });

  const example = readmeExample(join(project, 'node_modules', name));
  assert.ok(example.includes(`from '${name}'`), `The README of ${name} has no example.`);
  writeFileSync(join(project, 'example.ts'), example);
  const compilerOptions = {
    strict: true,
    module: 'nodenext',
    target: 'es2023',
    lib: ['es2023'],
    types: ['node'],
    typeRoots: [join(root, 'node_modules/@types')],
  };
  const errors = compileExample(project, compilerOptions);
  assert.equal(errors, '', `The example or the types of ${name} do not compile.\n${errors}`);

  const cwd = join(project, 'empty');
  mkdirSync(cwd);
  runNodeOrExit([join(project, 'example.js')], {
    cwd,
    env: { ...process.env, TMPDIR: project, XDG_STATE_HOME: project, XDG_CACHE_HOME: project },
    stdio: ['ignore', 'ignore', 2],
    timeout: 100_000,
  });
}

const chosen = names.length === 0 ? packages : [...new Set(libraries.flatMap(closure))];
const tarballs = await pack(chosen);
for (const library of libraries) tryExample(library, tarballs);
console.log(`Libraries that work on their own: ${libraries.length}.`);
