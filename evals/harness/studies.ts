import { invalidInput } from '@bug-hunter/contracts/internal';
import { fixToScan, reportFixes } from './fixes-report.js';
import { reportLabelled } from './labelled-report.js';
import { reportMaintained } from './maintained-report.js';
import type {
  Case,
  FixCase,
  LabelledCase,
  MaintainedCase,
  Manifest,
  PatchedCase,
  PlantedCase,
  RemovalCase,
  RoutedCase,
} from './manifest.js';
import { reportPatched } from './patched-report.js';
import { reportPlants } from './plants-report.js';
import { reportRemovals } from './removals-report.js';
import type { Scanned } from './results.js';
import { reportReversals } from './reversed-fixes.js';
import { reportRoutes } from './routes-report.js';
import type { Scan } from './scan.js';
import type { Trees } from './trees.js';
import { readVerdicts } from './verdicts.js';

/** The chosen cases of a manifest, and how that kind of manifest is judged. */
export interface Study<C extends Case = Case> {
  cases: readonly C[];
  /** The commit to scan next, if the case's first scan calls for one. */
  fixToScan?(item: C, scan: Scan): string | undefined;
  report(scanned: readonly Scanned<C>[]): string[];
  /** Further scans that the results call for, and their lines of the report. */
  followUp?(scanned: readonly Scanned<C>[], trees: Trees, signal: AbortSignal): Promise<string[]>;
}

export interface StudyOptions {
  split: 'tune' | 'held-aside' | 'all';
  reveal?: boolean;
  list?: boolean;
  reverse?: boolean;
  peer?: string;
  labelledFiles?: boolean;
  case?: string[];
  excludeClass?: string[];
  excludeLanguage?: string[];
  verdicts: string;
}

function requireKnown(flag: string, given: string[] = [], known: string[]): void {
  const unknown = given.find((value) => !known.includes(value));
  if (unknown === undefined) return;
  const hint = `The manifest has, among others: ${[...new Set(known)].slice(0, 12).join(', ')}.`;
  throw invalidInput({ name: flag, hint }, `${unknown} matches no case`);
}

function named<C extends Case>(cases: C[], ids: string[] | undefined): C[] {
  const namesOf = ({ id, repo }: Case): string[] => [id, repo];
  requireKnown('--case', ids, cases.flatMap(namesOf));
  return cases.filter((item) => !ids || namesOf(item).some((name) => ids.includes(name)));
}

function requireSome<C>(cases: C[]): C[] {
  if (cases.length > 0) return cases;
  const hint = 'Loosen --split, --case or --exclude-class.';
  throw invalidInput({ name: 'The selection', hint }, 'leaves no case');
}

function fixesStudy(all: FixCase[], options: StudyOptions): Study<FixCase> {
  const { split, reveal = false, excludeClass } = options;
  requireKnown(
    '--exclude-class',
    excludeClass,
    all.map((item) => item.class),
  );
  const cases = named(all, options.case)
    .filter((item) => !excludeClass?.includes(item.class))
    .filter(({ heldAside }) => split === 'all' || heldAside === (split === 'held-aside'));
  requireSome(cases);
  // The totals of a hand-picked case are its result.
  if (options.case && !reveal && cases.some(({ heldAside }) => heldAside)) {
    const hint = 'Add --split tune, or --reveal once tuning is over.';
    throw invalidInput({ name: '--case', hint }, 'names a case that is held aside');
  }
  return {
    cases,
    fixToScan,
    report: (scanned) => reportFixes(scanned, reveal),
    followUp: options.reverse
      ? (scanned, trees, signal) => reportReversals(scanned, { trees, reveal, signal })
      : undefined,
  };
}

function refuseSplits(kind: string, { split, excludeClass }: StudyOptions): void {
  if (split === 'all' && !excludeClass) return;
  const source = { name: `A manifest of ${kind}`, hint: 'Choose with --case.' };
  throw invalidInput(source, 'has no --split and no --exclude-class');
}

function patchedStudy(all: PatchedCase[], options: StudyOptions): Study<PatchedCase> {
  const { split, excludeClass, excludeLanguage, list = false } = options;
  if (split !== 'all')
    throw invalidInput({ name: 'A manifest of fixes in applications' }, 'has no --split');
  requireKnown(
    '--exclude-class',
    excludeClass,
    all.map((item) => item.class),
  );
  requireKnown(
    '--exclude-language',
    excludeLanguage,
    all.map((item) => item.language),
  );
  const cases = named(all, options.case).filter(
    (item) => !excludeClass?.includes(item.class) && !excludeLanguage?.includes(item.language),
  );
  const narrowed = (item: PatchedCase): PatchedCase & Case =>
    options.labelledFiles ? { ...item, files: item.locations.map(({ file }) => file) } : item;
  return {
    cases: requireSome(cases).map(narrowed),
    report: (scanned) => reportPatched(scanned, list),
  };
}

function labelledStudy(all: LabelledCase[], options: StudyOptions): Study<LabelledCase> {
  refuseSplits('labelled applications', options);
  return {
    cases: named(all, options.case),
    report: (scanned) => reportLabelled(scanned, options.list ?? false),
  };
}

function maintainedStudy(all: MaintainedCase[], options: StudyOptions): Study<MaintainedCase> {
  refuseSplits('maintained repositories', options);
  const verdicts = readVerdicts(options.verdicts);
  return {
    cases: named(all, options.case),
    report: (scanned) => reportMaintained(scanned, verdicts),
  };
}

function plantedStudy(all: PlantedCase[], options: StudyOptions): Study<PlantedCase> {
  refuseSplits('planted bugs', options);
  return { cases: named(all, options.case), report: reportPlants };
}

function routedStudy(all: RoutedCase[], options: StudyOptions): Study<RoutedCase> {
  refuseSplits('routes', options);
  if (options.peer !== undefined)
    throw invalidInput({ name: '--peer' }, 'gives findings, and a manifest of routes needs a map');
  return { cases: named(all, options.case), report: reportRoutes };
}

function removalsStudy(all: RemovalCase[], options: StudyOptions): Study<RemovalCase> {
  refuseSplits('removed checks', options);
  if (options.peer !== undefined)
    throw invalidInput({ name: '--peer' }, 'scans a folder, and a removed check is a change');
  return { cases: named(all, options.case), report: reportRemovals };
}

export function studyOf(manifest: Manifest, options: StudyOptions): Study {
  if (options.excludeLanguage && manifest.kind !== 'patched')
    throw invalidInput({ name: '--exclude-language' }, 'needs a manifest of fixes in applications');
  if (options.list && manifest.kind !== 'labelled' && manifest.kind !== 'patched') {
    const hint = 'The other reports list their cases without it.';
    throw invalidInput({ name: '--list', hint }, 'needs a manifest of labelled applications');
  }
  if (options.reverse && (manifest.kind !== 'fixes' || options.peer !== undefined)) {
    throw invalidInput({ name: '--reverse' }, 'needs a manifest of fixes, and no --peer');
  }
  if (options.labelledFiles && (manifest.kind !== 'patched' || options.peer === undefined)) {
    throw invalidInput({ name: '--labelled-files' }, 'needs fixes in applications, and a --peer');
  }
  switch (manifest.kind) {
    case 'labelled':
      return labelledStudy(manifest.cases, options);
    case 'fixes':
      return fixesStudy(manifest.cases, options);
    case 'patched':
      return patchedStudy(manifest.cases, options);
    case 'planted':
      return plantedStudy(manifest.cases, options);
    case 'removals':
      return removalsStudy(manifest.cases, options);
    case 'routed':
      return routedStudy(manifest.cases, options);
    case 'maintained':
      return maintainedStudy(manifest.cases, options);
  }
}
