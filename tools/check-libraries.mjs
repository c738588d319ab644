// Usage: npm run check:libraries [-- PACKAGE...]
// Follows each package's README from a fresh copy of the checkout: runs its install step in an
// empty project, checks the tarball, and type-checks and runs its example.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { runNodeOrExit } from './commands.mjs';
import { CLONE, compileExample, packedProblems, readmeBlock } from './packed-package.mjs';
import { publishingProblems } from './published-package.mjs';
import { listPackages, root, scope } from './workspace.mjs';

/** @typedef {import('./workspace.mjs').WorkspacePackage} WorkspacePackage */

const names = process.argv.slice(2);
const packages = listPackages();
const unknown = names.filter((name) => !packages.some(({ folder }) => basename(folder) === name));
assert.equal(unknown.length, 0, `No package is named ${unknown.join(', ')}.`);

const scratch = mkdtempSync(join(tmpdir(), 'bug-hunter-libraries-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** What a clone would hold if the working tree were committed: nothing installed or built. */
const clone = join(scratch, 'clone');
const listing = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
for (const path of execFileSync('git', listing, { cwd: root, encoding: 'utf8' }).split('\0')) {
  if (path === '' || !existsSync(join(root, path))) continue;
  cpSync(join(root, path), join(clone, path), { verbatimSymlinks: true });
}

/** @param {string} script @param {string} cwd */
function shell(script, cwd) {
  const settings = { prefer_offline: 'true', audit: 'false', fund: 'false', loglevel: 'error' };
  const env = { ...process.env };
  for (const [name, value] of Object.entries(settings)) env[`npm_config_${name}`] = value;
  execFileSync('sh', ['-ec', script.replaceAll(CLONE, `'${clone}'`)], {
    cwd,
    env,
    stdio: ['ignore', 'ignore', 2],
  });
}

/** @param {WorkspacePackage} item @param {string} project The folder that has its tarball. */
async function checkTarball({ folder, manifest }, project) {
  const tarball = join(project, `bug-hunter-${basename(folder)}-${manifest.version}.tgz`);
  const paths = execFileSync('tar', ['tzf', tarball], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((path) => path.replace(/^package\//, ''));
  const problems = packedProblems(join(clone, folder), paths);
  assert.deepEqual([...problems, ...(await publishingProblems(tarball))], [], folder);
}

/** @param {WorkspacePackage} library @param {string} project */
function tryExample({ directory, manifest: { name } }, project) {
  const example = readmeBlock(directory, 'ts');
  assert.ok(example.includes(`from '${name}'`), `The README of ${name} has no example.`);
  const ours = readdirSync(join(project, 'node_modules', scope));
  const unasked = ours.filter((one) => !example.includes(`from '${scope}${one}'`));
  assert.deepEqual(unasked, [], `${name} brings packages that its example does not import.`);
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

/** Each of the two holds its own copy of the error class. */
async function checkErrorsAcrossLibraries() {
  const [{ BugHunterError }, { packChunks }] = await Promise.all(
    ['contracts', 'chunker'].map(
      (name) =>
        import(
          pathToFileURL(join(scratch, name, `node_modules/${scope}${name}/dist/index.js`)).href
        ),
    ),
  );
  assert.throws(
    () => packChunks([], { maxFiles: 0 }),
    (error) => BugHunterError.is(error) && error instanceof BugHunterError,
  );
}

const chosen = packages.filter(
  ({ folder }) => names.length === 0 || names.includes(basename(folder)),
);
for (const item of chosen) {
  console.log(`${item.manifest.name}: following its README`);
  const project = join(scratch, basename(item.folder));
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{ "private": true, "type": "module" }\n');
  shell(readmeBlock(item.directory, 'sh'), project);
  // The command's step installs the root bundle, which leaves its own tarball to pack.
  if (item.manifest.exports) tryExample(item, project);
  else shell(`node_modules/.bin/bug-hunter --version; npm pack ${CLONE}/${item.folder}`, project);
  await checkTarball(item, project);
}
if (['contracts', 'chunker'].every((name) => existsSync(join(scratch, name)))) {
  await checkErrorsAcrossLibraries();
}
console.log(`Packages that install and work alone: ${chosen.length}.`);
