import { resolve } from 'node:path';
import type { Command } from 'commander';
import { notEmpty, outputOption } from '../flags.js';
import { addReportFlags, deliverReports, type ReportFlags } from '../report-flags.js';

export function addReport(program: Command): void {
  const command = program
    .command('report')
    .description('render a saved JSON report again, in any format')
    .argument('<file>', "a scan's JSON report, such as .bug-hunter/report.json", notEmpty)
    .addOption(outputOption())
    .addHelpText('after', '\nIt exits 0 whatever the report holds, or 2 when it cannot run.')
    .action(runReport);
  addReportFlags(command);
}

async function runReport(file: string, flags: ReportFlags, command: Command): Promise<void> {
  if (flags.destinations.some(({ output }) => output && resolve(output) === resolve(file))) {
    command.error(`error: --output would replace ${file}, the report that is read`);
  }
  const { readJsonFile, reportSchema } = await import('@bug-hunter/contracts');
  const hint = 'Make one with: bug-hunter scan --format json --output FILE';
  await deliverReports(readJsonFile(file, reportSchema, { hint }), process.cwd(), flags);
}
