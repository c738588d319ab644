import type { AgentNextOptions, AgentPlace } from '@bug-hunter/engine/internal';
import { VERSION } from '../version.js';
import { commandWording, type Wording } from './wording.js';

export interface AgentFlags {
  stateDir?: string;
  format?: string;
  role?: AgentNextOptions['role'];
}

export function agentPlace({ stateDir }: AgentFlags): AgentPlace {
  return { cwd: process.cwd(), env: process.env, stateDir, toolVersion: VERSION };
}

export function wordingFor({ stateDir, role }: AgentFlags): Wording {
  return commandWording(stateDir === undefined ? '' : ` --state-dir ${quoted(stateDir)}`, role);
}

function quoted(word: string): string {
  if (/^[\w./:-]+$/.test(word)) return word;
  return process.platform === 'win32' ? `"${word}"` : `'${word.replaceAll("'", "'\\''")}'`;
}
