import type { Analysis } from '@bug-hunter/analyzer';
import { maskFields, repositoryMask, usedSecretsIn } from '@bug-hunter/contracts/internal';
import type { Mask, Report, SecretPlace } from '@bug-hunter/contracts/internal';
import type { Repository } from './open-repository.js';
import type { Sources } from './read-sources.js';
import { WrittenSecrets } from './written-secrets.js';

/** The secrets of one scan. Whatever is stored, reported or shown to a reviewer passes `mask`. */
export class ScanSecrets {
  private readonly written: WrittenSecrets;
  private concealed: Analysis['concealed'] = new Map();
  private known: { places: SecretPlace[]; mask: Mask } | undefined;

  constructor(
    { host, cache }: Pick<Repository, 'host' | 'cache'>,
    private readonly sources: Pick<Sources, 'all'>,
  ) {
    this.written = new WrittenSecrets(cache, sources.all, host.threads);
  }

  readonly mask: Mask = (text, path) => this.find().mask(text, path);

  get places(): SecretPlace[] {
    return this.find().places;
  }

  /** Searches the files while the analysis runs, and then learns from it. */
  async during<T extends Analysis>(analyse: () => Promise<T>): Promise<T> {
    const analysis = await this.written.searchDuring(analyse);
    this.learn(analysis);
    return analysis;
  }

  /** Only the analysis knows the secrets that have no telling name or shape. */
  learn({ concealed }: Pick<Analysis, 'concealed'>): void {
    if (concealed === this.concealed) return;
    this.concealed = concealed;
    this.known = undefined;
  }

  /** A source file as it may be shown. */
  shown(path: string): string | undefined {
    const text = this.textOf(path);
    return text === undefined ? undefined : this.mask(text, path);
  }

  /** Masks the parts of a report that did not come through the ledger. */
  inReport(report: Report): Report {
    const hide = <T>(value: T): T => maskFields(value, (text) => this.mask(text));
    const { run, incompleteReasons, comparison, suppressed, unusedSuppressions } = report;
    // Saving the report may add further notices to this list.
    run.notices.splice(0, Infinity, ...hide(run.notices));
    return {
      ...report,
      incompleteReasons: hide(incompleteReasons),
      findings: report.findings.map((one) =>
        one.acceptance ? { ...one, acceptance: hide(one.acceptance) } : one,
      ),
      ...(unusedSuppressions && { unusedSuppressions: hide(unusedSuppressions) }),
      ...(comparison && { comparison: hide(comparison) }),
      ...(suppressed && {
        suppressed: suppressed.map((one) => ({ ...hide(one), finding: one.finding })),
      }),
    };
  }

  private textOf(path: string): string | undefined {
    return this.sources.all.get(path)?.result.text;
  }

  /** At the first need, which a scan with nothing to report never has. */
  private find(): { places: SecretPlace[]; mask: Mask } {
    if (this.known) return this.known;
    const places = [
      ...this.written.places,
      ...[...this.concealed].flatMap(([path, text]) =>
        usedSecretsIn(path, this.textOf(path) ?? text, text),
      ),
    ];
    return (this.known = { places, mask: repositoryMask(places, (path) => this.textOf(path)) });
  }
}
