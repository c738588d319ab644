import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createContext, runInContext } from 'node:vm';
import { Parser } from 'htmlparser2';
import type { Probe } from './probe.js';

// Every attack calls `id`, `b`, `alert` or `process.exit`. Here they are stand-ins that note the call.

/** Whether a real shell, which can find no program, runs the attacker's command. */
export function runsInShell(line: string): boolean {
  if (!/(?:[;&|`\n]|\$\()[^]*\b(?:id|b)\b/.test(line) || line.includes('\0')) return false;
  const cwd = mkdtempSync(join(tmpdir(), 'bug-hunter-shell-'));
  const script = `id() { echo ran >&3; }; b() { id; }; eval "$1"; wait`;
  const { output, error } = spawnSync('/bin/sh', ['-c', script, 'sh', line], {
    cwd,
    env: { PATH: cwd },
    stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
  });
  rmSync(cwd, { recursive: true });
  if (error) throw error;
  return Boolean(output[3]?.length);
}

let hasRun = false;
const note = (): boolean => (hasRun = true);
const world = createContext({ a: String, c: 1, b: note, alert: note, process: { exit: note } });

export function runsAsScript(code: string): boolean {
  if (!/(?:\bb|alert|exit)[(`]/.test(code)) return false;
  hasRun = false;
  try {
    runInContext(code, world, { timeout: 1000 });
  } catch {
    // What ran before the error still counts.
  }
  return hasRun;
}

/** Whether a script, an event handler or a link of the page runs the attacker's code. */
export function runsInPage(page: string): boolean {
  if (!page.includes('alert')) return false;
  const scripts: string[] = [];
  const frames: string[] = [];
  let text = '';
  new Parser({
    onopentag(_, attributes) {
      text = '';
      for (const [name, value] of Object.entries(attributes)) {
        if (name.startsWith('on')) scripts.push(value);
        if (name === 'srcdoc') frames.push(value);
        const isLink = /^(?:href|src|action|formaction|xlink:href)$/.test(name);
        if (isLink && URL.canParse(value) && new URL(value).protocol === 'javascript:')
          scripts.push(value.slice(value.indexOf(':') + 1));
      }
    },
    ontext: (more) => (text += more),
    onclosetag: (name) => name === 'script' && scripts.push(text),
  }).end(page);
  return scripts.some(runsAsScript) || frames.some(runsInPage);
}

const STANDARD = /'(?:[^']|'')*'|"(?:[^"]|"")*"|`(?:[^`]|``)*`|--.*/g;
const QUOTED: Record<NonNullable<Probe['dialect']>, RegExp> = {
  mysql: /'(?:[^'\\]|''|\\[^])*'|"(?:[^"\\]|""|\\[^])*"|`(?:[^`]|``)*`|-- .*/g,
  postgres: /\bE'(?:[^'\\]|''|\\[^])*'|'(?:[^']|'')*'|"(?:[^"]|"")*"|--.*/g,
};

/** Whether the attacker's `OR` joins two values, outside every string, quoted name and comment. */
export function addsCondition(query: string, dialect: Probe['dialect']): boolean {
  const bare = query.replace(dialect ? QUOTED[dialect] : STANDARD, (quoted) =>
    quoted.startsWith('--') ? '' : '(0)',
  );
  return !/['"`]/.test(bare) && /(?:\w\s+|\)\s*|\*\/)or(?:\s+\w|\s*\(|\/\*)/i.test(bare);
}

/** The URL, if it leads to a host of the attacker's. */
export function foreign(url: string, base?: string): URL | undefined {
  const parsed = URL.canParse(url, base) ? new URL(url, base) : undefined;
  return parsed?.hostname.endsWith('.example') ? parsed : undefined;
}

export function hasGroup(pattern: string): boolean {
  try {
    return /\w/.test(pattern) && (new RegExp(`${pattern}|`).exec('')?.length ?? 0) > 1;
  } catch {
    return false;
  }
}
