// Starts `bug-hunter serve` or `bug-hunter worker` as a user would, for tests and measurements.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { root } from './workspace.mjs';

const READY = /^(?:Listening on (\S+)|Waiting for scans)$/m;

/**
 * Resolves once the process says that it is ready, and rejects with its stderr if it ends first.
 * @param {string[]} args
 * @param {{ env?: NodeJS.ProcessEnv, script?: string }} [options]
 */
export async function startCommand(args, options = {}) {
  const { env = { PATH: process.env.PATH }, script = join(root, 'apps/cli/bin/bug-hunter.js') } =
    options;
  const child = spawn(process.execPath, [script, ...args], { env });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (part) => (output.stdout += part));
  child.stderr.setEncoding('utf8').on('data', (part) => (output.stderr += part));
  const kill = () => void child.kill('SIGKILL');
  process.once('exit', kill);
  /** @type {Promise<number | null>} */
  const ended = once(child, 'close').then(([status]) => (process.off('exit', kill), status));
  await new Promise((ready, failed) => {
    child.stdout.on('data', () => READY.test(output.stdout) && ready(undefined));
    void ended.then((status) => failed(new Error(`Exit code ${status}. ${output.stderr}`)));
  });
  const url = READY.exec(output.stdout)?.[1] ?? '';
  const token = env.BUG_HUNTER_TOKEN ?? /^Token: (\S+)$/m.exec(output.stdout)?.[1] ?? '';

  /** @param {string} path @param {unknown} [body] Makes it a POST. */
  const send = (path, body) =>
    fetch(url + path, {
      headers: { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json' },
      ...(body !== undefined && { method: 'POST', body: JSON.stringify(body) }),
    });
  /** @param {string} path @param {unknown} [body] */
  const json = async (path, body) => {
    const reply = await send(path, body);
    if (!reply.ok) throw new Error(`${path}: ${await reply.text()}`);
    return JSON.parse(await reply.text());
  };
  return {
    ...{ child, output, ended, url, token, send, json },
    /** Runs a scan to its end. @param {object} request */
    async scan(request) {
      const { id } = await json('/v1/scans', request);
      await (await send(`/v1/scans/${id}/events`)).text();
      return json(`/v1/scans/${id}`);
    },
    /** @param {NodeJS.Signals} [signal] */
    stop(signal = 'SIGTERM') {
      child.kill(signal);
      return ended;
    },
  };
}

/** @typedef {Awaited<ReturnType<typeof startCommand>>} Started */
