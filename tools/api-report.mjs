import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Extractor, ExtractorConfig } from '@microsoft/api-extractor';
import ts from 'typescript';
import { outline } from './api-outline.mjs';
import { inlinedPackages, root } from './workspace.mjs';

/** @typedef {import('./workspace.mjs').WorkspacePackage} WorkspacePackage */

const PREFACE =
  "Written by `npm run api`. `Schema<T>` is a zod schema of `T`, and `Like<'a.b'>` is the type that is written out there.";

/**
 * The report of each package's main entry, made from source, so that it needs no build.
 * @param {WorkspacePackage[]} packages
 * @returns {Map<string, string>} The reports, by file name.
 */
export function reportApis(packages) {
  // Inside the checkout, so that the declarations find `node_modules`.
  const scratch = mkdtempSync(join(root, '.dist-'));
  try {
    const compilerOptions = emitDeclarations(packages, scratch);
    const entries = packages.map(({ folder }) => join(scratch, folder, 'src/index.d.ts'));
    const program = ts.createProgram(entries, compilerOptions);
    mkdirSync(join(scratch, 'reports'));
    return shorten(packages, (item) => extract(item, program, scratch));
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
 * A type is written out in the report of the lowest package that shows it, and only named above.
 * @param {WorkspacePackage[]} packages @param {(item: WorkspacePackage) => string} declarationsOf
 * @returns {Map<string, string>}
 */
function shorten(packages, declarationsOf) {
  /** @param {WorkspacePackage} item */
  const below = (item) => inlinedPackages(item.manifest, packages);
  /** @type {Map<WorkspacePackage, [string, string][]>} */
  const held = new Map();
  const reports = new Map();
  for (const item of packages.toSorted((a, b) => below(a).length - below(b).length)) {
    const name = `${basename(item.folder)}.api.md`;
    const known = new Map(below(item).flatMap((other) => held.get(other) ?? []));
    const { text, holds } = outline(declarationsOf(item), known);
    held.set(
      item,
      holds.map((declaration) => [declaration, name]),
    );
    reports.set(name, `# ${item.manifest.name}\n\n${PREFACE}\n\n\`\`\`ts\n${text}\n\`\`\`\n`);
  }
  return reports;
}

/**
 * @param {WorkspacePackage} item @param {ts.Program} program @param {string} scratch
 * @returns {string} The declarations that its main entry needs, from all our packages.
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
  // Comments are no part of the promise.
  return report.replace(/^.*?```ts|```\s*$/gs, '').replace(/^ *\/\/.*\n/gm, '');
}
