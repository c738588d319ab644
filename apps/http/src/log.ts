import { destination, pino, stdTimeFunctions, type DestinationStream, type Logger } from 'pino';
import { withoutCredentials } from './problem.js';

export type LogLevel = 'info' | 'warn' | 'error' | 'silent';
export type Log = (
  entry: { level: 'info' | 'warn' | 'error'; event: string } & Record<string, unknown>,
) => void;

export interface LogOptions {
  /** Default: `info`, which has a line for each request. */
  logLevel?: LogLevel;
  /** Takes one line of JSON at a time. Default: stderr. */
  logTo?: DestinationStream;
}

/** A slow reader costs log lines beyond this backlog, and never holds up a reply. */
const BACKLOG_BYTES: number = 16 * 2 ** 20;

export function createLog({ logLevel = 'info', logTo }: LogOptions): Log {
  const logger: Logger = pino(
    {
      level: logLevel,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (level): object => ({ level }) },
    },
    logTo ?? destination({ fd: 2, sync: false, maxLength: BACKLOG_BYTES }),
  );
  return ({ level, ...fields }): void => {
    for (const [name, value] of Object.entries(fields)) {
      if (typeof value === 'string') fields[name] = withoutCredentials(value);
    }
    logger[level](fields);
  };
}
