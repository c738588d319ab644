import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Extractor, ExtractorConfig } from '@microsoft/api-extractor';
import ts from 'typescript';
import { root, scope } from './workspace.mjs';

/** @typedef {import('./workspace.mjs').WorkspacePackage} WorkspacePackage */

/**
 * API Extractor's report of each package's main entry, made from source, so that it needs no build.
 * @param {WorkspacePackage[]} packages
 * @returns {Map<string, string>} The reports, by file name.
 */
export function reportApis(packages) {
  // Inside the checkout, so that the declarations find `node_modules`.
  const scratch = mkdtempSync(join(root, '.dist-'));
  try {
    const compilerOptions = emitDeclarations(packages, scratch);
    const entries = packages.map(({ folder }) => join(scratch, folder, 'src/index.d.ts'));
    const program = ts.createProgram(entries, compilerOptions, packageHost(compilerOptions));
    mkdirSync(join(scratch, 'reports'));
    return new Map(packages.map((item) => extract(item, program, scratch)));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/**
 * @param {WorkspacePackage[]} packages @param {string} outDir
 * @returns {ts.CompilerOptions} Options under which the declarations import each other.
 */
function emitDeclarations(packages, outDir) {
  const base = JSON.parse(readFileSync(join(root, 'tsconfig.base.json'), 'utf8')).compilerOptions;
  // Without a stable order, an edit in any file could shuffle the members of an inferred union.
  const settings = { ...base, stableTypeOrdering: true };
  const { options } = ts.convertCompilerOptionsFromJson(settings, root);
  const entries = packages.map(({ directory }) => join(directory, 'src/index.ts'));
  const program = ts.createProgram(entries, {
    ...options,
    ...{ pathsBasePath: root, rootDir: root, outDir, noEmit: false, noCheck: true },
    ...{ declaration: true, emitDeclarationOnly: true, removeComments: true },
  });
  const { diagnostics } = program.emit();
  if (diagnostics.length > 0) {
    throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)));
  }
  const paths = Object.entries(options.paths ?? {}).map(([name, files]) => [
    name,
    files.map((file) => join(outDir, file.replace(/\.ts$/, '.d.ts'))),
  ]);
  return { ...options, paths: Object.fromEntries(paths) };
}

/**
 * Marks our packages as libraries of each other, so that a report imports their types by name.
 * @param {ts.CompilerOptions} options @returns {ts.CompilerHost}
 */
function packageHost(options) {
  const host = ts.createCompilerHost(options);
  const cache = ts.createModuleResolutionCache(root, host.getCanonicalFileName, options);
  host.resolveModuleNameLiterals = (literals, file) =>
    literals.map(({ text }) => {
      const { resolvedModule } = ts.resolveModuleName(text, file, options, host, cache);
      const ours = resolvedModule && text.startsWith(scope);
      return {
        resolvedModule: ours
          ? { ...resolvedModule, isExternalLibraryImport: true }
          : resolvedModule,
      };
    });
  return host;
}

/**
 * @param {WorkspacePackage} item @param {ts.Program} program @param {string} scratch
 * @returns {[string, string]}
 */
function extract({ folder, directory }, program, scratch) {
  const reportFolder = join(scratch, 'reports');
  const name = `${basename(folder)}.api.md`;
  const config = ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: join(directory, 'package.json'),
    configObject: {
      projectFolder: directory,
      mainEntryPointFilePath: join(scratch, folder, 'src/index.d.ts'),
      compiler: { overrideTsconfig: {} },
      newlineKind: 'lf',
      apiReport: {
        ...{ enabled: true, includeForgottenExports: true, reportFileName: name },
        ...{ reportFolder, reportTempFolder: scratch },
      },
    },
  });
  /** @type {string[]} */
  const errors = [];
  Extractor.invoke(config, {
    localBuild: true,
    compilerState: { program },
    messageCallback(message) {
      if (message.logLevel === 'error') errors.push(message.text);
      message.handled = true;
    },
  });
  if (errors.length > 0) throw new Error(`${folder}: ${errors.join('\n')}`);
  const report = readFileSync(join(reportFolder, name), 'utf8');
  // We use no release tags, and comments are no part of the promise.
  return [name, report.replace(/^ *\/\/ (@public|\(undocumented\)|\(No @package).*\n/gm, '')];
}
