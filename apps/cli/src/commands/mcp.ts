import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { agentPlace, type AgentFlags } from '../agent/place.js';
import { configOption, folder, stateDirOption } from '../flags.js';

export function addMcp(program: Command): void {
  program
    .command('mcp')
    .description('serve scans and reviews to a coding agent over stdio')
    .argument('[folder]', 'the only folder that it reads (default: this one)', folder)
    .addOption(configOption())
    .addOption(stateDirOption())
    .action(runMcp);
}

async function runMcp(
  given: string | undefined,
  flags: AgentFlags & { config?: string },
): Promise<void> {
  const { StdioServerTransport } = await import('@modelcontextprotocol/sdk/server/stdio.js');
  const { createServer } = await import('../agent/mcp-server.js');
  const cwd = realpathSync.native(given ?? '.');
  const stateDir = flags.stateDir && resolve(flags.stateDir);
  const config = flags.config && resolve(flags.config);
  const server = createServer({ ...agentPlace({ stateDir }), cwd, confineTo: cwd, config });
  // Closing aborts the calls under way, so no scan outlives its client.
  process.stdin.once('end', () => void server.close());
  await server.connect(new StdioServerTransport());
}
