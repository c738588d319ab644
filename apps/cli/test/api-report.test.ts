import { runBenchmarkCommand } from '@bug-hunter/benchmark';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { Command, type Argument, type Option } from 'commander';
import { expect, it, onTestFinished, vi } from 'vitest';
import { createServer } from '../src/agent/mcp-server.js';
import { createProgram } from '../src/program.js';

const FOLDER = '../../../docs/api';

function row(name: string, { argChoices, defaultValue }: Argument | Option, ...more: unknown[]) {
  const facts = [
    argChoices && `one of ${argChoices.join('|')}`,
    defaultValue !== undefined && `default ${JSON.stringify(defaultValue)}`,
    ...more,
  ];
  return `  ${[name, ...facts].filter(Boolean).join('; ')}`;
}

function argumentRow(argument: Argument): string {
  const name = argument.name() + (argument.variadic ? '...' : '');
  return row(argument.required ? `<${name}>` : `[${name}]`, argument);
}

function optionRow(option: Option): string {
  const { flags, mandatory, hidden, envVar, presetArg } = option;
  const preset = presetArg !== undefined && `alone ${JSON.stringify(presetArg)}`;
  return row(flags, option, preset, mandatory && 'required', hidden && 'hidden', envVar);
}

/** Help texts are left out: they may be reworded at any time. */
function describeCommand(command: Command, parent = ''): string[] {
  const name = parent + [command.name(), ...command.aliases()].join('|');
  const rows = [...command.registeredArguments.map(argumentRow), ...command.options.map(optionRow)];
  const below = command.commands.flatMap((child) => describeCommand(child, `${name} `));
  return [[name, ...rows].join('\n'), ...below];
}

/** The scorer exports only a way to run its command, so the command is caught as it starts. */
async function benchmarkProgram(): Promise<Command> {
  const parse = vi.spyOn(Command.prototype, 'parseAsync');
  onTestFinished(() => parse.mockRestore());
  const silent = { stdout: () => undefined, stderr: () => undefined, now: () => new Date(0) };
  await runBenchmarkCommand(['--help'], { name: 'bug-hunter-benchmark', ...silent });
  return parse.mock.contexts[0] as Command;
}

it('the report of commands and flags is current', async () => {
  const commands = [createProgram(), await benchmarkProgram()];
  const text = `${commands.flatMap((one) => describeCommand(one)).join('\n\n')}\n`;
  await expect(text, 'Run `npm run api`').toMatchFileSnapshot(`${FOLDER}/commands.txt`);
});

function helpOf(command: Command, parent = ''): string[] {
  const name = `${parent}${command.name()}`;
  let text = '';
  command.configureHelp({ helpWidth: 100 }).configureOutput({ writeOut: (part) => (text += part) });
  command.outputHelp();
  const own = `## ${name.replace('bug-hunter ', '')}\n\n\`\`\`text\n${text.trimEnd()}\n\`\`\`\n`;
  return [own, ...command.commands.flatMap((child) => helpOf(child, `${name} `))];
}

it('the page of commands is their help', async () => {
  const scorer = (await benchmarkProgram()).commands.flatMap((one) => helpOf(one, 'benchmark '));
  const head = `# Commands

The whole help of each command. \`npm run api\` writes this page.

Results go to stdout. Errors go to stderr, and so does progress, which is drawn only on a terminal. A flag shown with \`[bool]\` takes \`true\` or \`false\`, and alone means \`true\`; put paths before it, and before \`--resume\`. Ctrl-C exits 130, and SIGTERM 143.
`;
  const text = [head, ...helpOf(createProgram()), ...scorer].join('\n');
  await expect(text, 'Run `npm run api`').toMatchFileSnapshot(`${FOLDER}/../cli.md`);
});

it('the report of MCP tools is current', async () => {
  const [near, far] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: 'report', version: '0' });
  onTestFinished(() => client.close());
  await Promise.all([createServer({ cwd: '.' }).connect(far), client.connect(near)]);
  const { tools } = await client.listTools();
  const withoutProse = (key: string, value: unknown): unknown =>
    ['description', 'title'].includes(key) && typeof value === 'string' ? undefined : value;
  const text = `${JSON.stringify(tools, withoutProse, 2)}\n`;
  await expect(text, 'Run `npm run api`').toMatchFileSnapshot(`${FOLDER}/mcp-tools.json`);
});
