import { analyze } from '@bug-hunter/analyzer';
import { findSuppressions } from '@bug-hunter/changes';
import { createResolver, parseSource } from '@bug-hunter/code-index';
import { languageOf } from '@bug-hunter/sources';
import { brokenInvariant } from './ir-invariants.js';

/** A small repository: the text of each file, by path. */
export type Project = Record<string, string>;

export interface Outcome {
  faults: string[];
  /** Whether a file was turned away as too deep or too much work. */
  isRefused: boolean;
}

async function drive(project: Project, outcome: Outcome): Promise<void> {
  const paths = Object.keys(project).sort();
  const read = (path: string): string => project[path] ?? '';
  const resolver = createResolver({
    root: '/project',
    entries: paths.map((path) => ({ path, kind: 'file' })),
    read: (path) =>
      Object.hasOwn(project, path)
        ? { ok: true, bytes: Buffer.from(read(path)) }
        : { ok: false, reason: 'missing', detail: path },
    hash: () => ({ ok: true, hash: '' }),
  });
  const modules = [];
  for (const path of paths) {
    const text = read(path);
    const parsed = await parseSource({ path, text });
    findSuppressions({ path, text, language: languageOf(path, text) ?? '' });
    const imports = Object.fromEntries(resolver.resolveAll(path, parsed.imports));
    if (parsed.symbols.some(({ start, end }) => start < 0 || start > end || end > text.length)) {
      outcome.faults.push('a symbol lies outside the text');
    }
    outcome.isRefused ||= parsed.status === 'too-deep';
    if (parsed.status === 'unparsable' && parsed.detail.startsWith('The parser failed')) {
      outcome.faults.push(parsed.detail);
    }
    if (parsed.status !== 'parsed') continue;
    const broken = brokenInvariant(parsed.ir, text);
    if (broken) outcome.faults.push(broken);
    modules.push({ path, ir: parsed.ir, imports });
  }
  const packages = [...resolver.packages()];
  await analyze({ modules, packages, readText: read, files: { paths, read } });
}

/** Runs every reader, and then the analyzer, over a project. */
export async function examine(project: Project): Promise<Outcome> {
  const outcome: Outcome = { faults: [], isRefused: false };
  await drive(project, outcome).catch((error: unknown) => {
    const text = error instanceof Error ? (error.stack ?? error.message) : String(error);
    outcome.faults.push(text.split('\n').slice(0, 5).join('\n'));
  });
  return outcome;
}
