import { RULES, type Analysis } from '@bug-hunter/analyzer';
import { validateInput, compareEntryPoints, compareText } from '@bug-hunter/contracts/internal';
import { groupBy, entryPointFilterSchema, isGapOfMap } from '@bug-hunter/contracts/internal';
import { passesFilter, maskEntryPoints, maskFields } from '@bug-hunter/contracts/internal';
import type { EntryPoint, EntryPointFilter, FileCoverage } from '@bug-hunter/contracts/internal';
import type { Gap, RouteList } from '@bug-hunter/contracts/internal';
import { mistakeNotices } from './check-models.js';
import { incompleteReasons } from './coverage.js';
import type { ScanOptions, ScopeOptions } from './options.js';
import { unparsable } from './stages/build-report.js';
import { omission, templateGap } from './stages/commit-analysis.js';
import { openRepository } from './stages/open-repository.js';
import { readSources, type Sources } from './stages/read-sources.js';
import { runAnalyzer } from './stages/run-analyzer.js';
import { ScanSecrets } from './stages/scan-secrets.js';
import type { Survey } from './survey.js';

export interface RoutesOptions extends Omit<ScopeOptions, 'outDir'>, Pick<ScanOptions, 'strict'> {
  filter?: EntryPointFilter;
}

const NO_RULES = Object.fromEntries(RULES.map(({ id }) => [id, false]));

/** Lists the entry points whose handler is in scope. It runs no rule, and writes only the cache. */
export async function routes(options: RoutesOptions): Promise<Survey<RouteList>> {
  const filter = validateInput(options.filter ?? {}, entryPointFilterSchema, {
    name: 'The filter',
    code: 'invalid-option',
  });
  const repository = await openRepository({ ...options, outDir: false });
  const { snapshot, cache, notices } = repository;
  try {
    const sources = await readSources(repository, { countTokens: false });
    notices.push(...sources.imports.resolver.problems());
    const config = { ...repository.config, rules: NO_RULES };
    const secrets = new ScanSecrets(repository, sources);
    const analysis = await secrets.during(() => runAnalyzer({ ...repository, config }, sources));

    const unfound = analysis.blindGaps.filter(isGapOfMap);
    notices.push(...mistakeNotices(analysis, config), ...unfound.map(({ detail }) => detail));

    const hide = <T>(value: T): T => maskFields(value, (text) => secrets.mask(text));
    const all = maskEntryPoints(analysis.entryPoints, secrets.mask).sort(compareEntryPoints);
    notices.push(...undecidedNotice(all, filter));
    const gaps = gapsOf(analysis, sources);
    const files = coverageOf(sources, gaps);
    const reasons = hide(
      incompleteReasons(files, {
        ...{ strict: options.strict ?? false, mayBeEmpty: false, touched: undefined },
        ...{ readsAll: false, takesNoModel: true },
      }),
    );
    const artifact: RouteList = {
      schemaVersion: 1,
      artifact: 'bug-hunter-routes',
      targets: [...snapshot.targets],
      complete: reasons.length === 0,
      incompleteReasons: reasons,
      total: all.length,
      entryPoints: all.filter((one) => passesFilter(one, filter)),
      unread: hide(files.filter(({ outcome }) => ['failed', 'not-analysed'].includes(outcome))),
      gaps: hide(gaps),
    };
    // Saving the cache may add further notices to this list.
    notices.splice(0, Infinity, ...hide(notices));
    return { artifact, root: snapshot.root, notices, incompleteReasons: reasons };
  } finally {
    cache.save();
  }
}

function gapsOf({ gaps }: Analysis, { inScope }: Sources): Gap[] {
  const files = [...inScope.values()];
  return [
    ...files.flatMap(({ result }) => result.parsed.gaps),
    ...files.flatMap(templateGap),
    ...gaps,
  ].sort((a, b) => compareText(a.file, b.file) || (a.line ?? 0) - (b.line ?? 0));
}

/** What a scan's ledger would say of each file. */
function coverageOf({ inScope, leftOut }: Sources, gaps: readonly Gap[]): FileCoverage[] {
  const byFile = groupBy(gaps, ({ file }) => file);
  const read = [...inScope.values()].map((file): FileCoverage => {
    const { path, language, lines } = file;
    const reason = byFile.get(path)?.[0]?.reason;
    const outcome = reason === undefined ? 'scanned' : 'limited';
    const unread = (reason && unparsable(file)) ?? omission(file)[0];
    return { path, outcome, reason, ...unread, language, lines };
  });
  return [...read, ...leftOut].sort((a, b) => compareText(a.path, b.path));
}

/** A list of the public entry points is not whole while others may be public too. */
function undecidedNotice(all: readonly EntryPoint[], filter: EntryPointFilter): string[] {
  if (!filter.access?.includes('public') || filter.access.includes('unknown')) return [];
  const { length } = all.filter((one) => passesFilter(one, { ...filter, access: ['unknown'] }));
  return length > 0 ? [`The access of ${length} more is unknown, so they may be public too.`] : [];
}
