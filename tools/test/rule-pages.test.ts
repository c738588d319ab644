import { join } from 'node:path';
import { RULES, type RuleDescription } from '@bug-hunter/analyzer';
import { format, resolveConfig } from 'prettier';
import { expect, it } from 'vitest';
import { root } from '../workspace.mjs';

// `npm run docs:rules` runs this file with --update, which writes the page.
const PAGE = join(root, 'docs/rules.md');

/** Outside code spans, these characters would be read as markup. */
const prose = (text: string): string =>
  text.replace(/(`[^`]*`)|[<*_\\]/g, (mark, span?: string) => span ?? `\\${mark}`);

const LANGUAGES: Record<string, string> = { javascript: 'JavaScript', python: 'Python', go: 'Go' };

function advice({ language = 'javascript', help, example, alsoFor = {} }: RuleDescription) {
  return Object.entries({ [language]: { help, example }, ...alsoFor });
}

function section(rule: RuleDescription): string {
  const { id, title, description, limits } = rule;
  return [
    `## ${id}`,
    `**${prose(title)}.** ${prose(description)}`,
    ...advice(rule).flatMap(([language, { help, example }]) => {
      const fence = (code: string): string =>
        `\`\`\`${example.file?.split('.').at(-1) ?? 'js'}\n${code.trimEnd()}\n\`\`\``;
      const policy = example.access ? `, with \`"access": ${JSON.stringify(example.access)}\`` : '';
      return [
        ...(example.before ? ['Before the change:', fence(example.before)] : []),
        `Reported in ${LANGUAGES[language]}${policy}:`,
        fence(example.buggy),
        'Not reported:',
        fence(example.fixed),
        `**Fix.** ${prose(help)}`,
      ];
    }),
    `**Limits.** ${prose(limits)}`,
  ].join('\n\n');
}

it('the page of rules is current', async () => {
  const rules = RULES.toSorted((a, b) => (a.id < b.id ? -1 : 1));
  const rows = rules.map((rule) => {
    const { id, title, severity, cwe = '', offByDefault } = rule;
    const languages = advice(rule).map(([language]) => LANGUAGES[language]);
    return `| [${id}](#${id}) | ${prose(title)} | ${languages.join(', ')} | ${severity} | ${cwe} | ${offByDefault ? 'off' : 'on'} |`;
  });
  const page = [
    '# Rules',
    '<!-- Written by `npm run docs:rules` from the metadata in packages/analyzer/src/rules. -->',
    '`bug-hunter rules` prints this list, and `bug-hunter rules ID` explains one rule. Switch a rule on or off under `rules` in the [config file](start.md#the-config-file). A test scans each example as the entry of a published package.',
    ['| Rule | Finds | In | Severity | CWE | Default |', '|-|-|-|-|-|-|', ...rows].join('\n'),
    ...rules.map(section),
  ].join('\n\n');
  const text = await format(page, { ...(await resolveConfig(PAGE)), filepath: PAGE });
  await expect(text, 'Run `npm run docs:rules`').toMatchFileSnapshot(PAGE);
});
