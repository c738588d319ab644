import { posix } from 'node:path';
import { Op } from '@bug-hunter/code-index/internal';
import type { LinkedModule, Program } from '../program/program.js';
import type { OtherFiles } from '../program/other-files.js';
import { isWithin, type PackageInfo } from './conventions.js';

// setup.py is a program, so all of these are read as loose text.
const MANIFESTS = ['pyproject.toml', 'setup.cfg', 'setup.py'];
const NAME = /\bname ?= ?["']?([A-Za-z][\w.-]{0,100})/;
const UNPUBLISHED = /Private :: |^package(?:-mode)? ?= ?false/m;
const COMMANDS = /^\[(?:project|tool\.poetry)\.scripts\]|console_scripts/m;
const NOT_API = /(?:^|\/)(?:_(?!_init__)|(?:tests?|docs?|examples?|scripts|migrations|vendor)\/)/;

const spelled = (name: string): string => name.toLowerCase().replace(/[-.]/g, '_');

/** Whether the manifest is written for an index, or the README says how to install from one. */
function isPublished(files: OtherFiles, dir: string, manifest: string, name: string): boolean {
  if (UNPUBLISHED.test(manifest) || files.paths.includes(posix.join(dir, 'manage.py')))
    return false;
  const readme = ['README.md', 'README.rst'].map((file) => files.read(posix.join(dir, file)));
  const installed = readme.join().match(/\b(?:pip3?|pipx|uv|poetry) (?:install|add) .{1,200}/g);
  return (
    manifest.includes('Programming Language :: ') ||
    (installed ?? []).some((line) => spelled(line).split(/\W+/).includes(spelled(name)))
  );
}

/**
 * The Python projects that are published. Their entries are the `__init__` files, or every public
 * module of a library whose top `__init__` imports none of them.
 */
export function findDistributions(program: Program, files: OtherFiles): PackageInfo[] {
  const modules = program.modules.filter(({ language }) => language === 'python');
  if (modules.length === 0) return [];
  const paths = new Set(modules.map(({ path }) => path));
  const importers = new Set(
    program
      .nodes(Op.Import)
      .filter((node) => program.op(program.importTarget(node)) === Op.Object)
      .map((node) => program.moduleOf(node)),
  );
  const folders = files.paths
    .filter((path) => MANIFESTS.includes(posix.basename(path)))
    .map((path) => posix.dirname(path));
  return [...new Set(folders)].flatMap((dir) => {
    const manifest = MANIFESTS.map((file) => files.read(posix.join(dir, file))).join('\n');
    const [, name = ''] = NAME.exec(manifest) ?? [];
    if (!isPublished(files, dir, manifest, name)) return [];
    const inner = ({ path }: LinkedModule): string =>
      path.slice(dir === '.' ? 0 : dir.length + 1).replace(/^src\//, '');
    const own = modules.filter((module) => {
      if (!isWithin(module.path, dir) || NOT_API.test(inner(module))) return false;
      const [top = ''] = inner(module).split('/');
      const start = module.path.slice(0, -inner(module).length) + top;
      const isNamed = `${spelled(name)}_`.startsWith(`${top.replace(/\.py$/, '')}_`);
      return isNamed || paths.has(`${start}/__init__.py`);
    });
    const isTop = (module: LinkedModule): boolean => /^\w+(?:\/__init__)?\.py$/.test(inner(module));
    const isCommand = COMMANDS.test(manifest);
    const isOpen = !isCommand && !own.some((module) => isTop(module) && importers.has(module));
    const entries = own
      .filter((module) => isOpen || isTop(module) || module.path.endsWith('/__init__.py'))
      .map(({ path }) => path);
    return entries.length > 0 ? { dir, name, private: false, entries, dependencies: [] } : [];
  });
}
