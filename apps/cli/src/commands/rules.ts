import type { Command } from 'commander';
import { formatOption } from '../flags.js';

export function addRules(program: Command): void {
  program
    .command('rules')
    .description('list the rules, or explain one')
    .argument('[id]', 'the rule to explain')
    .addOption(formatOption('output format'))
    .action(run);
}

async function run(id: string | undefined, { format }: { format: string }): Promise<void> {
  const { RULES } = await import('@bug-hunter/analyzer');
  const { deliver, deliverJson } = await import('../deliver.js');
  const { explainRule, findRule, listRules } = await import('../describe-rules.js');
  const rule = id === undefined ? undefined : findRule(RULES, id);
  if (format === 'json') {
    const rules = (rule ? [rule] : RULES).map((one) => ({
      ...one,
      offByDefault: !!one.offByDefault,
    }));
    return deliverJson({ schemaVersion: 1, rules });
  }
  const lines = rule ? explainRule(rule) : listRules(RULES);
  return deliver(`${lines.join('\n')}\n`, process.cwd());
}
