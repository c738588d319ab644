import { NONE, Op } from '@bug-hunter/code-index/internal';
import picomatch from 'picomatch';
import { Step } from '../program/steps.js';
import type { Resolution } from './resolution.js';

/** What one `package.json` says. */
export interface PackageInfo {
  /** Relative to the root; empty or `.` for the root itself. */
  dir: string;
  name?: string | undefined;
  private: boolean;
  /** The source files that importing it can load. */
  entries: readonly string[];
  /** Those behind its commands. */
  bins?: readonly string[] | undefined;
  dependencies: readonly string[];
}

/** Applies what frameworks settle by the names of files and exports. */
export function applyConventions(r: Resolution): void {
  const { program, api, library } = r;
  applyDirectives(r);
  applyModelGlobals(r);
  for (const row of api.exports) {
    const { files, dependency, name } = row;
    const matches = picomatch(files, { dot: true });
    const users = r.packages.all.filter(({ dependencies }) =>
      dependencies.includes(dependency ?? ''),
    );
    for (const { path, exports } of program.modules) {
      if (dependency !== undefined && !users.some(({ dir }) => isWithin(path, dir))) continue;
      if (!matches(path)) continue;
      library.conventions.add(row, exports);
      library.hand(exports, api.type(name), NONE);
    }
  }
}

function applyDirectives(r: Resolution): void {
  const { program, api, library, heap } = r;
  for (const row of api.directives.values()) {
    const id = program.intern(row.text);
    for (const node of program.nodes(Op.String)) {
      if (program.name(node) !== id) continue;
      const { base, exports } = program.moduleOf(node);
      // Code that only mentions the text uses it as an operand.
      if (r.uses.of(node).length > 0) continue;
      const fn = program.owner(node);
      const value = fn === base ? heap.follow(exports, [Step.Element]) : fn;
      library.conventions.add(row, node);
      library.hand(value, api.type(row.name), NONE, true);
    }
  }
}

/** Sails makes a global of each file in `api/models`. */
function applyModelGlobals({ program, api, library, packages }: Resolution): void {
  for (const { dir, dependencies } of packages.all) {
    if (!dependencies.includes('sails')) continue;
    const own = program.modules.filter(({ path }) => isWithin(path, dir));
    const names = new Set(
      own.map(({ path }) => /(?:^|\/)api\/models\/(\w+)\.\w+$/.exec(path)?.[1]),
    );
    for (const node of program.nodes(Op.Global))
      if (names.has(program.text(node)) && isWithin(program.moduleOf(node).path, dir))
        library.enter(node, api.type('WaterlineModel'));
  }
}

export function isWithin(path: string, dir: string): boolean {
  return dir === '' || dir === '.' || path.startsWith(`${dir}/`);
}

/** The root, each folder on the way to a path, and the path itself. */
export function waysTo(path: string): string[] {
  return ['.', ...path.split('/').map((_, at, parts) => parts.slice(0, at + 1).join('/'))];
}

/** Types parameters by their names, where no registration or annotation has named a framework. */
export function applySignatures(r: Resolution): void {
  const firstNames = new Set(
    r.api.signatures.flatMap(({ parameters }) => parameters[0]?.names ?? []),
  );
  for (const fn of r.program.nodes(Op.Function)) {
    if (r.program.arguments(fn).some((at) => firstNames.has(r.program.text(at))))
      applySignature(r, fn);
  }
}

function applySignature({ program, api, library, calls, pointsTo }: Resolution, fn: number): void {
  const declared = program.arguments(fn);
  for (const row of api.signatures) {
    const { parameters, anywhere, self } = row;
    const isStart = (first: number): boolean =>
      parameters.every(({ names }, at) =>
        names.includes(program.text(declared[first + at] ?? NONE)),
      );
    // Where the repository itself calls the function, its arguments say what it takes.
    const isOpen = anywhere === true && !calls.callers.has(fn);
    const first = isOpen
      ? declared.findIndex((_, at) => isStart(at))
      : isStart(0) && !anywhere
        ? 0
        : -1;
    if (first < 0 || library.entries.has(declared[first + parameters.length - 1] ?? NONE)) continue;
    library.conventions.add(row, fn);
    parameters.forEach(({ name }, at) =>
      library.enter(declared[first + at] ?? NONE, api.type(name)),
    );
    const isPlain = pointsTo.tokens(program.operand(fn, 0)).length === 0 && declared.length === 1;
    if (self !== undefined && isPlain) library.enter(program.operand(fn, 0), api.type(self));
  }
}
