import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import type { HttpReply, Turn, WireFormat } from './wire-formats.js';

export interface Received {
  path: string | undefined;
  headers: IncomingHttpHeaders;
  body: string;
}

export type Step = Turn | HttpReply | 'hang' | 'drop';

export interface ModelServer {
  url: string;
  received: Received[];
  close(): Promise<void>;
}

/** A provider on loopback, for the length of one test. */
export async function modelServer(
  format: WireFormat,
  script: (request: Received, at: number) => Step,
): Promise<ModelServer> {
  const received: Received[] = [];
  const server = createServer(async (request, response) => {
    const one = { path: request.url, headers: request.headers, body: await text(request) };
    const step = script(one, received.push(one) - 1);
    if (step === 'hang') return;
    if (step === 'drop') return void request.socket.destroy();
    const { status, body, headers }: HttpReply =
      'status' in step ? step : { status: 200, body: format.reply(step) };
    response.writeHead(status, { 'content-type': 'application/json', ...headers });
    response.end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = (): Promise<void> =>
    new Promise((resolve) => server.close(() => resolve()).closeAllConnections());
  onTestFinished(close);
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`, received, close };
}
