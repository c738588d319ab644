import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import { RequestError, getRequestListener } from '@hono/node-server';
import { BugHunterError } from '@bug-hunter/contracts';
import type { App } from './context.js';
import { PROBLEM_TYPE, problemOf, problemResponse, refusal, type ProblemCode } from './problem.js';

export interface Listener {
  url: string;
  /** Takes no more connections, and ends those that are still busy after `patienceMs`. */
  close(patienceMs: number): Promise<void>;
}

const MALFORMED: string = 'The request is not valid HTTP.';
const PARSER_ERRORS: Readonly<Record<string, [ProblemCode, string]>> = {
  HPE_HEADER_OVERFLOW: ['invalid-request', 'The URL and the headers are too long.'],
  ERR_HTTP_REQUEST_TIMEOUT: ['request-timeout', 'The request took too long to arrive.'],
};
const LISTEN_ERRORS: Readonly<Record<string, string>> = {
  EADDRINUSE: 'the port is in use',
  EACCES: 'permission is denied',
  EADDRNOTAVAIL: 'this machine has no such address',
};

export async function listen(app: App, host: string, port: number): Promise<Listener> {
  const handle = getRequestListener(app.fetch, {
    overrideGlobalObjects: false,
    errorHandler: (error): Response =>
      problemResponse(
        problemOf(error instanceof RequestError ? refusal('invalid-request', MALFORMED) : error),
      ),
  });
  // Idle connections outlast the 60 seconds for which load balancers reuse them.
  const server = createServer({ requestTimeout: 60_000, keepAliveTimeout: 75_000 });
  server.on('request', (request, response) => void handle(request, response));
  server.on('clientError', refuseUnparsed);
  try {
    await once(server.listen(port, host), 'listening');
  } catch (cause) {
    const { code = '', message } = cause as NodeJS.ErrnoException;
    const reason = LISTEN_ERRORS[code] ?? message;
    throw new BugHunterError('cannot-listen', `Cannot listen on ${host} port ${port}: ${reason}.`, {
      hint: 'Choose another --port or --host. --port 0 takes a free port.',
      cause,
    });
  }
  const { address, family, port: taken } = server.address() as AddressInfo;
  return {
    url: `http://${family === 'IPv6' ? `[${address}]` : address}:${taken}`,
    close: (patienceMs): Promise<void> => close(server, patienceMs),
  };
}

function refuseUnparsed({ code = '' }: NodeJS.ErrnoException, socket: Duplex): void {
  if (!socket.writable) return void socket.destroy();
  const problem = problemOf(refusal(...(PARSER_ERRORS[code] ?? ['invalid-request', MALFORMED])));
  const body = JSON.stringify(problem);
  const head = [
    `HTTP/1.1 ${problem.status} ${problem.title}`,
    `Content-Type: ${PROBLEM_TYPE}`,
    `Content-Length: ${Buffer.byteLength(body)}`,
    'Connection: close',
  ];
  socket.end(`${head.join('\r\n')}\r\n\r\n${body}`, () => socket.destroy());
}

async function close(server: Server, patienceMs: number): Promise<void> {
  // close() ends only the connections that are idle at that moment.
  const sweep = setInterval(() => server.closeIdleConnections(), 50);
  const deadline = setTimeout(() => server.closeAllConnections(), patienceMs);
  await new Promise((closed) => server.close(closed));
  clearInterval(sweep);
  clearTimeout(deadline);
}
