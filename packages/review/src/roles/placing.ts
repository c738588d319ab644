import type { Location } from '@bug-hunter/contracts/internal';
import type { Invalid } from '../role.js';
import type { BugReport } from './answers.js';
import { caseId, type Case } from './docket.js';
import type { Quotations } from './quotations.js';
import type { Lead, Library, PlacedClaim, Slice } from './setting.js';
import { holds, referenceTo } from './slices.js';

const MOST_REPEATS = 20;
const UNREPORTED_CONFIDENCE = 50;

/** A quotation that was found. */
interface Quoted extends Slice {
  quote: string;
}

/** Turns what a Hunter reports into claims at the lines that it quotes. */
export class Placing {
  constructor(
    private readonly library: Library,
    private readonly quotations: Quotations,
    private readonly inScope: (file: string) => boolean,
  ) {}

  /** One case for each report, or all that is wrong with them. */
  cases(reports: readonly BugReport[], shown: readonly Slice[]): Case[] | Invalid {
    const found = reports.map((report, at) => this.find(report, shown, `findings.${at}`));
    const faults = found.filter((one) => 'invalid' in one);
    if (faults[0]) return { ...faults[0], invalid: faults.map((one) => one.invalid).join('; ') };
    const all = found.flatMap((one) => ('invalid' in one ? [] : one));
    return all.map(({ report, at, related, alsoAt }) => {
      const sharesLine = all.some(
        ({ at: other }) => other !== at && referenceTo(other) === referenceTo(at),
      );
      const claim = this.claimAt(report, at, related, sharesLine);
      if (alsoAt.length === 0) return { id: claim.bugId, claim, challenges: [] };
      const cause = `model-${claim.bugId}`;
      const repeats = alsoAt.map((place) => ({ ...this.claimAt(report, place, [at]), cause }));
      return { id: claim.bugId, claim: { ...claim, cause }, repeats, challenges: [] };
    });
  }

  /** For a lead that a Hunter calls a bug, and does not report. */
  caseOf({ places: [place], kind }: Lead, reason: string): Case[] {
    const quote = place && this.library.text(place.file)?.line(place.start);
    if (!place || !quote?.trim() || !this.inScope(place.file)) return [];
    const { category = 'logic', severity = 'Medium', cwe = '', stride = 'N/A' } = kind ?? {};
    const said = reason.trim() || 'The Hunter calls this hypothesis a bug.';
    const report = {
      ...{ category, severity, cwe, stride, claim: said, runtimeTrigger: said },
      ...{ reasoning: said, maskedBy: '', confidence: UNREPORTED_CONFIDENCE },
    };
    const claim = this.claimAt(report, { ...place, end: place.start, quote }, []);
    return [{ id: claim.bugId, claim, challenges: [] }];
  }

  private find(
    report: BugReport,
    shown: readonly Slice[],
    field: string,
  ): { report: BugReport; at: Quoted; related: Quoted[]; alsoAt: Quoted[] } | Invalid {
    const { quotations, inScope } = this;
    const { category, cwe, stride, quote } = report;
    const own = quotations.only(report, shown, `${field}.quote`);
    if ('invalid' in own) return own;
    const cited: Quoted[] = [{ ...own, quote }];
    for (const [index, quotation] of report.related.entries()) {
      const place = quotations.first(quotation, `${field}.related.${index}`);
      if ('invalid' in place) return place;
      cited.push({ ...place, quote: quotation.quote });
    }
    const alsoAt: Quoted[] = [];
    for (const [index, quotation] of report.alsoAt.slice(0, MOST_REPEATS).entries()) {
      const taken = [own, ...alsoAt];
      const place = quotations.other(quotation, taken, shown, `${field}.alsoAt.${index}`);
      if (place && 'invalid' in place) return place;
      if (place) (inScope(place.file) ? alsoAt : cited).push({ ...place, quote: quotation.quote });
    }
    if (category === 'security' && !(/^CWE-\d+$/.test(cwe) && stride !== 'N/A')) {
      return { invalid: `${field}: a security finding needs a cwe such as CWE-862, and a stride` };
    }
    // A flow that ends outside the scope stands at its step inside.
    const at = cited.find(({ file }) => inScope(file));
    if (at) return { report, at, related: cited.filter((one) => one !== at), alsoAt };
    const invalid = `${field}: ${own.file} is outside the scope, so add to related the code under review that leads there`;
    return { invalid, reason: 'out-of-scope' };
  }

  /** Whole lines, less the indentation. Bugs that share a line are told apart by their columns. */
  private locate({ file, start, end, quote }: Quoted, isExact: boolean): Location {
    const text = this.library.text(file);
    const [first = '', last = ''] = [text?.line(start), text?.line(end)];
    const part = isExact && start === end ? first.indexOf(quote.trim()) : -1;
    return {
      ...{ file, startLine: start, endLine: end },
      startColumn: (part < 0 ? Math.max(0, first.search(/\S/)) : part) + 1,
      endColumn: (part < 0 ? last.trimEnd().length : part + quote.trim().length) + 1,
    };
  }

  private claimAt(
    report: Omit<BugReport, 'file' | 'symbol' | 'quote' | 'related' | 'alsoAt'>,
    at: Quoted,
    related: readonly Slice[],
    isExact: boolean = false,
  ): PlacedClaim {
    const { file } = at;
    const [enclosing] = this.library
      .symbols(file)
      .filter(({ lineStart: start, lineEnd: end }) => holds({ start, end }, at))
      .sort((a, b) => b.lineStart - a.lineStart);
    const { category, severity, claim, runtimeTrigger, maskedBy, stride, cwe } = report;
    const mask = /\S/.test(maskedBy) ? ` Masked for now by another bug: ${maskedBy}` : '';
    const fields = {
      ...{ file, category, severity, claim },
      location: this.locate(at, isExact),
      runtimeTrigger: runtimeTrigger + mask,
      lines: referenceTo(at).slice(file.length + 1),
      symbol: enclosing?.qualifiedName,
      evidence: evidenceOf(at.quote, report.reasoning),
      crossReferences: (related.length > 0 ? related : [at]).map(referenceTo),
      confidenceScore: report.confidence,
      stride: stride === 'N/A' ? undefined : stride,
      cwe: /^CWE-\d+$/.test(cwe) ? cwe : undefined,
    };
    return { ...fields, bugId: caseId(fields) };
  }
}

/** The ledger takes fenced blocks for quotes, so the reasoning may hold none. */
function evidenceOf(quote: string, reasoning: string): string {
  const longest = (quote.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return [fence, quote, fence, reasoning.replace(/`{3,}/g, '`')].join('\n').trimEnd();
}
