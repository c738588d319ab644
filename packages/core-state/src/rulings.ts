import { canonicalJson, type Finding, type Ruling } from '@bug-hunter/contracts/internal';

function ruled(finding: Finding, { status, reason }: Ruling): Finding {
  if (status !== 'confirmed') return { ...finding, status, statusReason: reason };
  return { ...finding, status, checked: [...(finding.checked ?? []), reason] };
}

/** A hunter's own claim, with the status that its review gave it. */
export function withOwnRuling(finding: Finding, rulings: readonly Ruling[]): Finding {
  const ruling = rulings.find(({ about }) => about === finding.bugId);
  return ruling ? ruled(finding, ruling) : finding;
}

/** Repository text can sway a model, so a model may dispute a rule's finding but never remove it. */
export function withRulings(findings: readonly Finding[], rulings: readonly Ruling[]): Finding[] {
  if (rulings.length === 0) return [...findings];
  const bySubject = new Map(rulings.map((ruling) => [canonicalJson(ruling.about), ruling]));
  return findings.map((finding) => {
    const { ruleId, location } = finding;
    const ruling = bySubject.get(canonicalJson({ ruleId, location }));
    if (!ruling) return finding;
    const status = ruling.status === 'confirmed' ? 'confirmed' : 'needs-review';
    return ruled(finding, { ...ruling, status });
  });
}
