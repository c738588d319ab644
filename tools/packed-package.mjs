import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join, posix } from 'node:path';
import ts from 'typescript';
import { readManifest, runtimeDependencies, scope } from './workspace.mjs';

/** Stands for the reader's clone in a README's install step. */
export const CLONE = '/path/to/bug-hunter';

/**
 * The first block of a package's README in a language: its install step, or its example.
 * @param {string} directory @param {'sh' | 'ts'} language @returns {string}
 */
export function readmeBlock(directory, language) {
  const readme = readFileSync(join(directory, 'README.md'), 'utf8');
  return new RegExp(`^\`{3}${language}\\r?\\n(.*?)^\`{3}`, 'ms').exec(readme)?.[1] ?? '';
}

/** @param {unknown} value @returns {string[]} */
function leaves(value) {
  return typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(leaves);
}

/**
 * From the syntax tree, since a scan of tokens takes a quote in a regular expression for a string.
 * @param {string} file
 * @param {string} text
 * @returns {string[]}
 */
function importsOf(file, text) {
  /** @type {string[]} */
  const found = [];
  /** @param {import('typescript').Node} node */
  const visit = (node) => {
    let named;
    if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) named = node.moduleSpecifier;
    else if (ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.ImportKeyword)
      named = node.arguments[0];
    else if (ts.isImportTypeNode(node) && ts.isLiteralTypeNode(node.argument))
      named = node.argument.literal;
    if (named && ts.isStringLiteralLike(named)) found.push(named.text);
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile(file, text, ts.ScriptTarget.Latest));
  return found;
}

/**
 * What a user of the tarball would miss.
 * @param {string} directory
 * @param {string[]} files What npm packed from it.
 * @returns {string[]}
 */
export function packedProblems(directory, files) {
  const manifest = readManifest(directory);
  const entries = leaves([manifest.exports, manifest.imports, manifest.bin]);
  const problems = ['README.md', 'LICENSE', ...entries]
    .filter((path) => !path.includes('*') && !files.includes(posix.normalize(path)))
    .map((path) => `${path} is not packed`);

  /** @param {string} file @param {string} specifier */
  const resolves = (file, specifier) => {
    if (specifier.startsWith('#')) return specifier in (manifest.imports ?? {});
    if (specifier.startsWith('.')) {
      const path = posix.join(posix.dirname(file), specifier);
      return files.includes(file.endsWith('.d.ts') ? path.replace(/\.js$/, '.d.ts') : path);
    }
    const name = specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
    return isBuiltin(specifier) || name === manifest.name || name in runtimeDependencies(manifest);
  };
  for (const file of files.filter((path) => /\.([cm]?js|d\.ts)$/.test(path))) {
    const text = readFileSync(join(directory, file), 'utf8');
    for (const fileName of importsOf(file, text)) {
      if (resolves(file, fileName)) continue;
      problems.push(`${file} imports ${fileName}, which is neither packed nor declared`);
    }
  }
  return problems;
}

/**
 * Compiles a project's `example.ts`. Our own declarations are checked too, since a broken import
 * in one would quietly turn its types into `any`; those of other packages are not, for speed.
 * @param {string} project @param {object} compilerOptions
 * @returns {string} The errors.
 */
export function compileExample(project, compilerOptions) {
  const { options } = ts.convertCompilerOptionsFromJson(compilerOptions, project);
  const host = { ...ts.createCompilerHost(options), getCurrentDirectory: () => project };
  const program = ts.createProgram([join(project, 'example.ts')], options, host);
  const ours = program
    .getSourceFiles()
    .filter((file) => !file.isDeclarationFile || file.fileName.includes(`/${scope}`));
  const errors = [
    ...program.getOptionsDiagnostics(),
    ...program.getSyntacticDiagnostics(),
    ...ours.flatMap((file) => program.getSemanticDiagnostics(file)),
  ];
  program.emit();
  return ts.formatDiagnostics(errors, host);
}
