import type { AgentPlace } from '@bug-hunter/engine/internal';
import { VERSION } from '../version.js';
import { commandWording, type Wording } from './wording.js';

export interface AgentFlags {
  stateDir?: string;
  format?: string;
}

export function agentPlace({ stateDir }: AgentFlags): AgentPlace {
  return { cwd: process.cwd(), env: process.env, stateDir, toolVersion: VERSION };
}

export function wordingFor({ stateDir }: AgentFlags): Wording {
  return commandWording(stateDir === undefined ? '' : ` --state-dir ${quoted(stateDir)}`);
}

function quoted(word: string): string {
  if (/^[\w./:-]+$/.test(word)) return word;
  return process.platform === 'win32' ? `"${word}"` : `'${word.replaceAll("'", "'\\''")}'`;
}
