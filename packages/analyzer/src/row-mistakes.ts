import { LIBRARY_MODELS } from './models/index.js';
import { withoutVersion, type ApiNode } from './models/api-graph.js';
import { nearest, suggestion } from './models/nearest.js';
import { isOfPackage, namesFile, rootOf } from './models/own-files.js';
import { isOwnFile, parseSelector } from './models/selector.js';
import type { ModelRow } from './models/schema.js';
import type { SourceModule } from './program/program.js';
import type { Resolution } from './resolve/resolution.js';

/** A name in a user's row that stands for nothing. */
export interface RowMistake {
  /** Its position among the user's rows. */
  row: number;
  message: string;
}

/** It goes with any kind of sink. */
const ANY_KIND = 'written';

export const languageOf = (row: ModelRow): string => row.language ?? 'javascript';

const quoted = (name: string): string => JSON.stringify(name.slice(0, 200));
const sentences = (...all: string[]): string => all.filter(Boolean).join(' ');

/** The types that a row gives to values. */
function typesGivenBy(row: ModelRow): string[] {
  if (row.type !== 'signature') return 'name' in row ? [row.name] : [];
  return [...row.parameters.map(({ name }) => name), ...(row.self ? [row.self] : [])];
}

function rootsOf(row: ModelRow, kind: 'type' | 'module'): string[] {
  const selector = 'route' in row ? parseSelector(row.route) : undefined;
  return selector?.root === kind ? selector.names : [];
}

function typeMistakes(row: ModelRow, rows: readonly ModelRow[]): string[] {
  const language = languageOf(row);
  const builtIn = (name: string): string[] => (LIBRARY_MODELS[name] ?? []).flatMap(typesGivenBy);
  const own = rows.filter((one) => languageOf(one) === language);
  const known = (names: string[]): string[] => [
    ...new Set(['Global', ...names, ...builtIn(language)]),
  ];
  const hint = (name: string, names: string[], mark: string): string => {
    const other = Object.keys(LIBRARY_MODELS).find((one) => builtIn(one).includes(name));
    if (other) return `It is one for "language": "${other}".`;
    return nearest(name, names) === undefined ? '' : suggestion(name, names, mark);
  };
  const given = known(own.flatMap(typesGivenBy));
  const described = known(own.flatMap((one) => rootsOf(one, 'type')));
  return [
    ...rootsOf(row, 'type')
      .filter((name) => !given.includes(name))
      .map((name) =>
        sentences(
          `There is no type ${quoted(`#${name}`)}.`,
          hint(name, given, '#') || 'An "alias" row makes one.',
        ),
      ),
    ...typesGivenBy(row)
      .filter((name) => !described.includes(name))
      .map((name) =>
        sentences(`No row says anything of the type ${quoted(name)}.`, hint(name, described, '')),
      ),
  ];
}

function varietyMistakes(row: ModelRow): string[] {
  if (row.type !== 'sink' || row.variety === undefined) return [];
  const varieties = Object.values(LIBRARY_MODELS)
    .flat()
    .flatMap((one) => (one.type === 'sink' && one.kind === row.kind ? (one.variety ?? []) : []));
  const known = [...new Set([...varieties, ANY_KIND])];
  if (known.includes(row.variety)) return [];
  const problem = `The kind "${row.kind}" has no variety ${quoted(row.variety)}.`;
  return [sentences(problem, suggestion(row.variety, known))];
}

function fileMistakes(row: ModelRow, modules: readonly SourceModule[]): string[] {
  const own = modules.filter(({ ir }) => ir.language === languageOf(row));
  return rootsOf(row, 'module').flatMap((root) => {
    // An import of a file that a build makes is a library's.
    const isKnown = ({ path, ir, imports }: SourceModule): boolean =>
      namesFile(root, path) || (ir.specifiers.includes(root) && !Object.hasOwn(imports, root));
    if (!isOwnFile(root) || own.some(isKnown)) return [];
    const other = modules.find(({ path }) => namesFile(root, path));
    if (other) return [`${other.path} needs "language": "${other.ir.language}".`];
    const roots = own.map(({ path }) => rootOf(path));
    const file = own.find(({ path }) => [root, `${root}.go`].includes(`./${path}`));
    if (file) return [`A selector names the package of ${file.path}: "${rootOf(file.path)}".`];
    const near = roots.find((one) => one.endsWith(root.slice(1))) ?? nearest(root, roots);
    const hint = near
      ? `Did you mean "${near}"?`
      : 'Its path starts at the root of the repository.';
    const unit = own.some(({ path }) => isOfPackage(path)) ? 'package' : 'file';
    return [`No ${unit} that is analysed is called ${quoted(root)}. ${hint}`];
  });
}

/** Why a row that names a package may match nothing, when no file of its language imports that. */
export function importHint(row: ModelRow, modules: readonly SourceModule[]): string | undefined {
  const roots = rootsOf(row, 'module');
  const [root] = roots;
  if (root === undefined || roots.some(isOwnFile)) return undefined;
  const imported = modules.find(({ imports }) => Object.hasOwn(imports, root))?.imports[root];
  if (imported !== undefined && isOfPackage(imported))
    return `A selector into your own code starts with its folder, as in "[${rootOf(imported)}]".`;
  const own = modules.find(
    ({ path }) => namesFile(`./${root}`, path) || path.startsWith(`${root}/`),
  );
  const packagesOf = ({ ir, imports }: SourceModule): string[] =>
    ir.specifiers
      .filter((name) => !Object.hasOwn(imports, name))
      .map((name) => (ir.language === 'python' ? name.replace(/\..*/, '') : name))
      .map((name) => name.replace(/^node:/, ''));
  const isRoot = (name: string): boolean =>
    roots.some((one) =>
      `${withoutVersion(name)}/`.startsWith(`${withoutVersion(one).replace(/^node:/, '')}/`),
    );
  const importers = modules.filter((module) => packagesOf(module).some(isRoot));
  const isOfRow = ({ ir }: SourceModule): boolean => ir.language === languageOf(row);
  if (own && !importers.some((one) => isOfRow(one) && one.ir.language !== 'python'))
    return `A selector into your own code starts with its file, as in "[${rootOf(own.path)}]".`;
  if (importers.some(isOfRow)) return undefined;
  const [other] = importers;
  if (other) return `${other.path} imports it, which needs "language": "${other.ir.language}".`;
  const known = [...new Set(modules.filter(isOfRow).flatMap(packagesOf))].map(withoutVersion);
  const near = nearest(root, known) ?? known.find((name) => name.endsWith(`/${root}`));
  return sentences(`No file imports ${quoted(root)}.`, near ? `Did you mean ${quoted(near)}?` : '');
}

/** The mistakes that show before anything is resolved: in types, varieties and paths. */
export function spellingMistakes(
  rows: readonly ModelRow[],
  modules: readonly SourceModule[],
): RowMistake[] {
  return rows.flatMap((one, row) =>
    [...typeMistakes(one, rows), ...varietyMistakes(one), ...fileMistakes(one, modules)].map(
      (message) => ({ row, message }),
    ),
  );
}

function rowsBelow(selector: ApiNode): ModelRow[] {
  const steps = [selector.arguments, selector.conditions, selector.parameters].flatMap((all) =>
    [...all.values()].map(({ node }) => node),
  );
  const below = [...selector.members.values(), ...steps, selector.result, selector.assigned];
  return [...selector.rows, ...below.flatMap((node) => (node ? rowsBelow(node) : []))];
}

/** The members that rows seek in the repository's own code, and that it does not have. */
export function missingMembers(r: Resolution, rows: readonly ModelRow[]): RowMistake[] {
  return r.ownRows.missing.flatMap(({ selector, name, known }) => {
    const message = sentences(
      `The code has no export, function or member ${quoted(name)} there.`,
      suggestion(name, known),
    );
    return rowsBelow(selector).map((row) => ({ row: rows.indexOf(row), message }));
  });
}
