import { posix } from 'node:path';
import type { Analysis } from '@bug-hunter/analyzer';
import { remember } from '@bug-hunter/changes';
import { canonicalJson, type Finding } from '@bug-hunter/contracts/internal';
import { firstPlaces } from '../coverage.js';
import type { Sources } from './read-sources.js';
import type { BaseScan } from './scan-base.js';

const CALL = /(?<![\w$])([\w$]{1,80})\s{0,9}\(/g;

export function placeOf({ ruleId, location }: Partial<Finding>): string {
  return canonicalJson([ruleId, location]);
}

/** Tells the findings that more paths reach than the analyzer can list. */
export function hasUnlistedSources({
  claims,
  bySource,
}: Analysis): (finding: Partial<Finding>) => boolean {
  const places = new Set(
    claims.filter(({ bugId }) => bySource.get(bugId)?.length === 0).map(placeOf),
  );
  return (finding) => places.has(placeOf(finding));
}

/** Whether the change edits a file of the finding, or adds a call that may lead to it. */
export function mayAddSource(finding: Finding, base: BaseScan, head: Sources): boolean {
  const { file, trace = [] } = finding;
  const files = [file, ...trace.map(({ location }) => location.file)];
  if (files.some((path) => base.changed.has(path))) return true;
  const leading = namesLeadingTo(finding, head);
  return [...base.changed].some((path) => {
    const before = base.earlierPath(path);
    const was = callingLines(base.textOf('earlier', before) ?? '', leading);
    const is = callingLines(base.textOf('later', path) ?? '', leading);
    // It may call the function by another name.
    if (importsAny(head, path, files) && !importsAny(base.sources, before, files)) return true;
    return is.length > was.length || is.some((line) => !was.includes(line));
  });
}

function importsAny({ all, imports }: Sources, from: string, files: readonly string[]): boolean {
  const specifiers = all.get(from)?.result.parsed.imports ?? [];
  const unitOf = (path: string): string => (path.endsWith('.go') ? posix.dirname(path) : path);
  const units = files.map(unitOf);
  return [...imports.resolver.resolveAll(from, specifiers).values()].some((to) =>
    units.includes(unitOf(to)),
  );
}

function callsIn(text: string): string[] {
  return [...text.matchAll(CALL)].map(([, name = '']) => name);
}

function callingLines(text: string, names: ReadonlySet<string>): string[] {
  return text
    .split(/[\r\n]/)
    .filter((line) => callsIn(line).some((name) => names.has(name)))
    .map((line) => line.trim());
}

/** The functions around the trace, and those that call one at any remove, as far as names tell. */
function namesLeadingTo({ trace = [] }: Finding, { all }: Sources): Set<string> {
  const callers = new Map<string, Set<string>>();
  const names = new Set<string>();
  for (const { path, result } of all.values()) {
    const lines = trace.flatMap(({ location }) =>
      location.file === path ? location.startLine : [],
    );
    for (const { kind, name, start, end, lineStart, lineEnd } of result.parsed.symbols) {
      if (kind !== 'function' && kind !== 'method') continue;
      if (lines.some((line) => lineStart <= line && line <= lineEnd)) names.add(name);
      for (const callee of callsIn(result.text.slice(start, end))) {
        callers.set(callee, (callers.get(callee) ?? new Set<string>()).add(name));
      }
    }
  }
  // Iterating a Set also visits what is added on the way.
  for (const name of names) for (const caller of callers.get(name) ?? []) names.add(caller);
  return names;
}

export function unlistedNotice(findings: readonly Finding[]): string[] {
  if (findings.length === 0) return [];
  const named = firstPlaces(findings.map(remember));
  return [
    `More paths reach ${named} than can be listed, and the change may add one, so it counts as new. Fix it, or accept it with a suppression comment.`,
  ];
}
