import { BY_EXPOSURE, MOST_ENTRY_POINTS, groupBy } from '@bug-hunter/contracts/internal';
import type { EntryPoint, Finding, Location } from '@bug-hunter/contracts/internal';
import { distinct } from './digest.js';

type Handler = EntryPoint['handler'];

const length = ({ line, endLine }: Handler): number => endLine - line;

/** A handler may add others, as that of a connection does. Their code is theirs alone. */
function handlersAt(inFile: readonly EntryPoint[], place: Location): EntryPoint[] {
  const { startLine, endLine } = place;
  const touched = inFile.filter(
    ({ handler }) => handler.line <= endLine && startLine <= handler.endLine,
  );
  const around = touched.filter(
    ({ handler }) => handler.line <= startLine && endLine <= handler.endLine,
  );
  const least = around.reduce((most, { handler }) => Math.min(most, length(handler)), Infinity);
  return around.length > 0 ? around.filter(({ handler }) => length(handler) === least) : touched;
}

/** Gives a finding that names no entry point those whose handler holds it, or holds its trace. */
export function withEntryPoints(findings: Finding[], all: readonly EntryPoint[]): Finding[] {
  const byFile = groupBy(all, ({ handler }) => handler.file);
  return findings.map((finding) => {
    if (finding.entryPoints) return finding;
    const found = [finding, ...(finding.trace ?? [])]
      .map(({ location }) => handlersAt(byFile.get(location.file) ?? [], location))
      .find((some) => some.length > 0);
    if (found === undefined) return finding;
    const named = found
      .sort((a, b) => BY_EXPOSURE.indexOf(a.access) - BY_EXPOSURE.indexOf(b.access))
      .map(({ kind, method, path, access }) => ({ kind, ...(method && { method }), path, access }));
    return { ...finding, entryPoints: distinct(named).slice(0, MOST_ENTRY_POINTS) };
  });
}
