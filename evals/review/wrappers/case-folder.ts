import { spawnSync, type SpawnSyncReturns } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export const ARMS = ['baseline', 'review'] as const;
export type Arm = (typeof ARMS)[number];

export const MAX_BUFFER: number = 1 << 29;

/** What a wrapper prints, and how it exits. */
export interface Reply {
  role: string;
  text: string;
  exitCode: number;
  /** The ticket of the task that the text hands out. */
  ticket?: string;
  /** The arm's work is done. */
  over?: boolean;
}

export interface LogEntry extends Reply {
  arm: Arm;
  command: string[];
  characters: number;
}

/** The files of one case in the work folder. */
export class CaseFolder {
  readonly tree: string;
  readonly scopeFile: string;
  /** Names the CLI of all cases. */
  readonly cliFile: string;
  readonly findingsFile: string;
  readonly reportFile: string;

  constructor(readonly path: string) {
    this.tree = join(path, 'tree');
    this.scopeFile = join(path, 'scope.txt');
    this.cliFile = join(dirname(path), 'cli.txt');
    this.findingsFile = join(this.of('baseline'), 'findings.json');
    this.reportFile = join(this.of('review'), 'report.json');
  }

  /** Holds all that an arm has done. */
  of(arm: Arm): string {
    return join(this.path, 'arms', arm);
  }

  log(arm: Arm): LogEntry[] {
    const file = join(this.of(arm), 'log.jsonl');
    const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n') : [];
    return lines.filter(Boolean).map((line) => JSON.parse(line) as LogEntry);
  }

  append(arm: Arm, command: string[], reply: Reply): void {
    const entry: LogEntry = { arm, command, characters: reply.text.length, ...reply };
    mkdirSync(this.of(arm), { recursive: true });
    appendFileSync(join(this.of(arm), 'log.jsonl'), `${JSON.stringify(entry)}\n`);
  }

  /** The state and the cache go by the environment, so that no task has to print a flag for them. */
  runCli(args: readonly string[], stdin: 'inherit' | 'ignore'): SpawnSyncReturns<string> {
    const cli = readFileSync(this.cliFile, 'utf8').trim();
    return spawnSync(process.execPath, [cli, ...args], {
      cwd: this.tree,
      env: {
        ...process.env,
        XDG_STATE_HOME: join(this.of('review'), 'state'),
        XDG_CACHE_HOME: join(this.of('review'), 'cache'),
      },
      stdio: [stdin, 'pipe', 'pipe'],
      encoding: 'utf8',
      maxBuffer: MAX_BUFFER,
    });
  }
}
