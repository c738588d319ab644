import type { Command } from 'commander';
import { agentPlace, wordingFor, type AgentFlags } from '../agent/place.js';
import { roleOption, stateDirOption } from '../flags.js';

export function addLook(program: Command): void {
  program
    .command('look')
    .description('use a read-only tool that a task of "next" lists')
    .argument('<ticket>', "the task's ticket")
    .argument('<tool>', 'the name of a tool, or "page"')
    .argument('<input>', "its input as JSON, or the page's number")
    .addOption(stateDirOption())
    .addOption(roleOption().hideHelp())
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
  const { agentTaskText, useAgentTool } = await import('@bug-hunter/engine/internal');
  const { deliver } = await import('../deliver.js');
  const { quotable, renderPage } = await import('../agent/render.js');
  const place = agentPlace(flags);
  if (tool === 'page') {
    const text = await agentTaskText(place, ticket);
    return deliver(renderPage(text, Number(json), ticket, wordingFor(flags)), process.cwd());
  }
  const input = parseJson(json, z.unknown(), { name: "The tool's input" });
  await deliver(quotable([await useAgentTool(place, ticket, tool, input)]), process.cwd());
}
