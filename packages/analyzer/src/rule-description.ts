import type { AccessPolicy, RuleInfo, Stride } from '@bug-hunter/contracts/internal';

/** Whole files, which a test scans as the entry of a published package. */
export interface RuleExample {
  file?: string;
  /** The config's `access`, under which both are scanned. */
  access?: AccessPolicy;
  /** For a rule that judges a change: the file that both are changed from. */
  before?: string;
  buggy: string;
  fixed: string;
}

/** What the manual and `bug-hunter rules` say about a rule. */
export interface RuleDescription extends RuleInfo {
  stride?: Stride;
  /** It runs only when the configuration switches it on. */
  offByDefault?: boolean;
  /** It has not met its precision target on unseen code, so it gives hypotheses until it is named. */
  unproven?: boolean;
  /** The attacker lets a victim's browser send the request, and needs none of the victim's rights. */
  throughVictim?: boolean;
  /** The fault lies in the text, so it counts in code that cannot run too. */
  needsNoRun?: boolean;
  /** It needs no attacker's input, so it counts in a developer's script too. */
  harmsDevelopers?: boolean;
  /** What it misses, or reports wrongly. */
  limits: string;
  /** The language of `help` and `example`; `javascript` by default. */
  language?: string;
  example: RuleExample;
  /** The further languages that it reads, each with its own advice. */
  alsoFor?: Readonly<Record<string, { help: string; example: RuleExample }>>;
}

export function languagesOf({ language = 'javascript', alsoFor = {} }: RuleDescription): string[] {
  return [language, ...Object.keys(alsoFor)];
}
