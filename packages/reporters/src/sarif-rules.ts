import type { Finding, RuleInfo, Severity } from '@bug-hunter/contracts/internal';
import type * as Sarif from 'sarif';
import { LEVELS, clip } from './sarif-parts.js';
import { ruleIdOf } from './standing.js';

const MAX_DESCRIPTION: number = 1024;

/** Inside GitHub's band for each severity. */
export const SECURITY_SEVERITY: Readonly<Record<Severity, string>> = {
  Critical: '9.5',
  High: '8.0',
  Medium: '5.5',
  Low: '2.0',
};

/** A rule is shared by many results, so it takes none of the finding's own prose. */
function standInRule(finding: Finding): RuleInfo {
  const { severity, category, cwe } = finding;
  const id = ruleIdOf(finding);
  const description = `A bug of the kind "${id}".`;
  const help = 'The message of each result gives its trigger, and a fix when one is known.';
  return { id, title: id, description, help, severity, category, cwe };
}

function descriptorOf(rule: RuleInfo): Sarif.ReportingDescriptor {
  const level = LEVELS[rule.severity];
  const cwe = /^CWE-(\d+)$/.exec(rule.cwe ?? '')?.[1];
  return {
    id: rule.id,
    shortDescription: { text: clip(rule.title, MAX_DESCRIPTION) },
    fullDescription: { text: clip(rule.description, MAX_DESCRIPTION) },
    help: { text: rule.help },
    defaultConfiguration: { level },
    properties: {
      tags: [rule.category, ...(cwe ? [`external/cwe/cwe-${cwe.padStart(3, '0')}`] : [])],
      ...(rule.category === 'security'
        ? { 'security-severity': SECURITY_SEVERITY[rule.severity] }
        : { 'problem.severity': level === 'note' ? 'recommendation' : level }),
    },
  };
}

/**
 * Each rule once. Those in use come first, so the limit never removes one of them, and have the
 * severity of their first finding, which is their worst.
 */
export function sarifRules(
  known: readonly RuleInfo[],
  findings: readonly Finding[],
  most: number,
): Sarif.ReportingDescriptor[] {
  const byId = new Map(known.map((rule) => [rule.id, rule]));
  const used = new Map<string, RuleInfo>();
  for (const finding of findings) {
    const [id, { severity }] = [ruleIdOf(finding), finding];
    if (!used.has(id)) used.set(id, { ...(byId.get(id) ?? standInRule(finding)), severity });
  }
  const unused = [...byId.values()].filter(({ id }) => !used.has(id));
  return [...used.values(), ...unused].slice(0, most).map(descriptorOf);
}
