import type { RuleDescription } from '@bug-hunter/analyzer';
import { BugHunterError } from '@bug-hunter/contracts';

export function findRule(rules: readonly RuleDescription[], id: string): RuleDescription {
  const rule = rules.find((one) => one.id === id);
  if (rule) return rule;
  const words = id.toLowerCase().match(/[a-z]{3,}/g) ?? [];
  const near = rules.map((one) => one.id).filter((one) => words.some((word) => one.includes(word)));
  const guess = near.length > 0 ? `Did you mean ${near.join(' or ')}? ` : '';
  throw new BugHunterError('unknown-rule', `There is no rule "${id}".`, {
    hint: `${guess}"bug-hunter rules" lists them all.`,
  });
}

export function listRules(rules: readonly RuleDescription[]): string[] {
  const width = Math.max(...rules.map(({ id }) => id.length));
  return [
    ...rules.map(
      ({ id, severity, title, offByDefault }) =>
        `${id.padEnd(width)}  ${severity.padEnd(8)}  ${title}${offByDefault ? ' (off by default)' : ''}`,
    ),
    '',
    'Run "bug-hunter rules ID" for an explanation and an example.',
  ];
}

export function explainRule(rule: RuleDescription): string[] {
  const wrap = (text: string): string[] =>
    (text.match(/\S.{0,77}(?=\s|$)|\S+/g) ?? []).map((line) => `  ${line}`);
  const code = (text: string): string[] => text.split('\n').map((line) => `  ${line}`.trimEnd());
  const state = rule.offByDefault ? 'off by default' : 'on by default';
  return [
    `${rule.id}: ${rule.title}`,
    [rule.severity, rule.category, rule.cwe, state].filter(Boolean).join(', '),
    ...['', ...wrap(rule.description)],
    ...Object.entries({ [rule.language ?? 'javascript']: rule, ...rule.alsoFor }).flatMap(
      ([language, { example, help }]) => [
        ...(example.access
          ? ['', 'With the config', `  ${JSON.stringify({ access: example.access })}`]
          : []),
        ...(example.before ? ['', 'Before the change', ...code(example.before)] : []),
        ...['', `Reported (${language})`, ...code(example.buggy)],
        ...['', 'Not reported', ...code(example.fixed)],
        ...['', 'Fix', ...wrap(help)],
      ],
    ),
    ...['', 'Limits', ...wrap(rule.limits)],
    '',
    `Switch it ${rule.offByDefault ? 'on' : 'off'} in bug-hunter.config.json:`,
    `  { "rules": { "${rule.id}": ${!!rule.offByDefault} } }`,
  ];
}
