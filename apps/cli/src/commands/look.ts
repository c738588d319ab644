import type { Command } from 'commander';
import { agentPlace, type AgentFlags } from '../agent/place.js';
import { stateDirOption } from '../flags.js';

export function addLook(program: Command): void {
  program
    .command('look')
    .description('use a read-only tool that a task of "next" lists')
    .argument('<ticket>', "the task's ticket")
    .argument('<tool>', "the tool's name")
    .argument('<input>', 'its input, as JSON')
    .addOption(stateDirOption())
    .action(runLook);
}

async function runLook(
  ticket: string,
  tool: string,
  json: string,
  flags: AgentFlags,
): Promise<void> {
  const { parseJson } = await import('@bug-hunter/contracts');
  const { z } = await import('zod');
  const input = parseJson(json, z.unknown(), { name: "The tool's input" });
  const { useAgentTool } = await import('@bug-hunter/engine/internal');
  const text = await useAgentTool(agentPlace(flags), ticket, tool, input);
  const { deliver } = await import('../deliver.js');
  const { quotable } = await import('../agent/render.js');
  await deliver(quotable([text]), process.cwd());
}
