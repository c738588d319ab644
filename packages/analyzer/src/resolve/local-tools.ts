import { NONE, Op } from '@bug-hunter/code-index/internal';
import { groupBy, memoized, remember } from '@bug-hunter/contracts/internal';
import type { Entrance } from './entrances.js';
import type { Resolution } from './resolution.js';

const OVER_STDIO = /^(?:StdioServerTransport|stdio_server|run_stdio_async)$/;
const OVER_NETWORK =
  /^(?:\w*(?:StreamableHTTP|SSE|Sse)\w*(?:Transport|Manager)|createMcpHandler|\w*(?:sse|http)_(?:app|async))$/;
const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|::1)$/;

/** Tells the entry points that only the person who has started the program can call. */
export class LocalTools {
  private readonly known: Map<string, boolean> = new Map();

  constructor(private readonly r: Resolution) {}

  /** An MCP server that speaks only over stdio, or a command that listens only on loopback. */
  isLocal({ kind, site }: Entrance): boolean {
    const { packages } = this.r;
    const isCommand = (packages.manifestOf(site)?.bins?.length ?? 0) > 0;
    if (kind !== 'tool' && !isCommand) return false;
    const folder = packages.folderOf(site);
    const key = `${kind === 'tool'} ${folder}`;
    return remember(this.known, key, () =>
      kind === 'tool'
        ? this.usesOnlyStdio(this.callsThatMayServe(site))
        : this.usesOnlyLoopback(this.calls().get(folder) ?? []),
    );
  }

  /** Another package may import the server, and give it a transport. */
  private callsThatMayServe(site: number): number[] {
    const { packages } = this.r;
    return [...this.calls().values()].filter(([at = NONE]) => packages.canImport(at, site)).flat();
  }

  private readonly calls = memoized((): Map<string, number[]> => {
    const { program, packages } = this.r;
    return groupBy(program.nodes(Op.Call, Op.New), (call) => packages.folderOf(call));
  });

  private usesOnlyStdio(calls: readonly number[]): boolean {
    const transports = calls.flatMap((call) => this.transportOf(call) ?? []);
    return transports.length > 0 && transports.every((one) => one === 'stdio');
  }

  private transportOf(call: number): string | undefined {
    const { program, constants } = this.r;
    const name = program.spelling(call);
    if (OVER_STDIO.test(name)) return 'stdio';
    if (OVER_NETWORK.test(name)) return 'network';
    const server = constants.definition(program.operand(call, 1));
    if (name !== 'run' || !/^(?:FastMCP|MCPServer)$/.test(program.spelling(server))) return;
    const given = program.passed(call, 0, 'transport');
    return given === NONE ? 'stdio' : (constants.text(given) ?? 'network');
  }

  private usesOnlyLoopback(calls: readonly number[]): boolean {
    const { program, constants } = this.r;
    const isOnLoopback = (call: number): boolean =>
      [program.argument(call, 1), ...constants.field(program.argument(call, 0), 'host')].some(
        (value) => LOOPBACK.test(constants.text(value) ?? ''),
      );
    const listens = calls.filter((call) => program.spelling(call) === 'listen');
    return listens.length > 0 && listens.every(isOnLoopback);
  }
}
