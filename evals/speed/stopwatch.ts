import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';

export interface Sample {
  seconds: number;
  /** Only for our own processes. */
  cpuSeconds?: number;
  peakBytes?: number;
}

const PROBE: string = new URL('probe.js', import.meta.url).href;

/** Times fresh processes, from start to exit. Their state and cache folders are in `scratch`. */
export class Stopwatch {
  constructor(
    readonly scratch: string,
    private readonly signal: AbortSignal,
  ) {}

  /** The file with what the last process printed. */
  get stdout(): string {
    return join(this.scratch, 'stdout');
  }

  /** Exit code 1 means findings. Anything higher is a failure, and its time would mean nothing. */
  async time([program = '', ...args]: readonly string[], cwd: string): Promise<Sample> {
    const env = {
      ...process.env,
      NODE_OPTIONS: undefined,
      XDG_STATE_HOME: join(this.scratch, 'state'),
      XDG_CACHE_HOME: join(this.scratch, 'cache'),
      SPEED_PROBE: join(this.scratch, 'usage.json'),
    };
    const { signal } = this;
    const stdout = openSync(this.stdout, 'w');
    const startedAt = performance.now();
    const child = spawn(program, args, { cwd, env, signal, stdio: ['ignore', stdout, 'pipe'] });
    closeSync(stdout);
    let said = '';
    child.stderr?.on('data', (data: Buffer) => (said = (said + data.toString()).slice(-2000)));
    const [code, killedBy] = (await once(child, 'close')) as [number | null, string | null];
    if (code === 0 || code === 1) return { seconds: (performance.now() - startedAt) / 1000 };
    throw new Error(`${[program, ...args].join(' ')} ended with ${code ?? killedBy}: ${said}`);
  }

  async timeNode(args: readonly string[], cwd: string): Promise<Sample> {
    const file = join(this.scratch, 'usage.json');
    rmSync(file, { force: true });
    const { seconds } = await this.time([process.execPath, '--import', PROBE, ...args], cwd);
    const lines = readFileSync(file, 'utf8').trim().split('\n');
    const sum = (field: keyof NodeJS.ResourceUsage): number =>
      lines.reduce((total, line) => total + (JSON.parse(line) as NodeJS.ResourceUsage)[field], 0);
    const cpuSeconds = (sum('userCPUTime') + sum('systemCPUTime')) / 1e6;
    return { seconds, cpuSeconds, peakBytes: sum('maxRSS') * 1024 };
  }

  emptyCache(): void {
    rmSync(join(this.scratch, 'cache'), { recursive: true, force: true });
  }
}
