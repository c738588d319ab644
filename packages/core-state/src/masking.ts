import type { Hypothesis } from '@bug-hunter/contracts';
import { maskFields, maskedSpans, type Mask, type TraceStep } from '@bug-hunter/contracts/internal';
import type { CheckedClaim } from './evidence-check.js';
import type { PinnedReader } from './pinned-reader.js';
import { quotesIn } from './quotes.js';

/** Masks each quote apart from the prose around it, so that the quote check can do the same. */
function maskEvidence(evidence: string, mask: Mask, maskQuote: Mask = mask): string {
  const text = evidence.replace(/\r\n?/g, '\n');
  let [masked, passed] = ['', 0];
  for (const quote of quotesIn(text)) {
    const at = text.indexOf(quote, passed);
    if (at < 0) continue;
    masked += mask(text.slice(passed, at)) + maskQuote(quote);
    passed = at + quote.length;
  }
  return masked + mask(text.slice(passed));
}

/** A copy of a JSON value, such as an answer, with its text masked. */
export function masked<T>(value: T, mask: Mask): T {
  return maskFields(value, (text, field) =>
    field === 'evidence' ? maskEvidence(text, mask) : mask(text),
  );
}

/** A checked claim quotes its files as they are masked whole: a cut may have lost a secret's name. */
export function maskedClaim(checked: CheckedClaim, reader: PinnedReader): CheckedClaim['claim'] {
  const { mask } = reader;
  const { steps, quotes } = checked.masked;
  const claim = masked(checked.claim, mask);
  const trace = claim.trace?.map((step, at) => ({ ...step, code: steps[at] ?? step.code }));
  const maskQuote = (quote: string): string => quotes.get(quote) ?? mask(quote);
  return {
    ...claim,
    ...(trace && { trace }),
    evidence: maskEvidence(checked.claim.evidence, mask, maskQuote),
    ...(sendsOwnPayload(checked, claim.runtimeTrigger, reader) && {
      runtimeTrigger: checked.claim.runtimeTrigger,
    }),
  };
}

/** A rule may send its payload in a field named `password`. What no cited file holds is no secret. */
function sendsOwnPayload(
  { claim, cited }: CheckedClaim,
  hidden: string,
  reader: PinnedReader,
): boolean {
  const { runtimeTrigger: trigger, ruleId } = claim;
  const values = maskedSpans(trigger, hidden).map(({ start, end }) => trigger.slice(start, end));
  const isWritten = (value: string): boolean =>
    cited.some((path) => reader.file(path)?.text.includes(value));
  return ruleId !== undefined && !values.some(isWritten);
}

/** The edge of a long line's window may split a secret, so the whole file says what to mask. */
export function maskedHypothesis(hypothesis: Hypothesis, reader: PinnedReader): Hypothesis {
  const trace = hypothesis.trace?.map((step): TraceStep => {
    const { location, codeColumn } = step;
    if (codeColumn === undefined) return step;
    const shown = reader
      .file(location.file)
      ?.shown.line(location.startLine)
      .slice(codeColumn - 1);
    const code = step.code.replace(/\S/g, (one, at: number) => (shown?.[at] === '*' ? '*' : one));
    return { ...step, code };
  });
  return masked({ ...hypothesis, ...(trace && { trace }) }, reader.mask);
}
