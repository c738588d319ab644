import { BlockList, isIP } from 'node:net';
import { invalidOption } from './error.js';

type Variables = Readonly<Record<string, string | undefined>>;

const LOCAL = 'localhost,127.0.0.0/8,::1,0.0.0.0';

export interface Proxy {
  /** It may hold a password, so it is never shown. */
  uri: string;
  /** The variable that named it. */
  variable: string;
}

/** The proxy that `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY` choose. Loopback never has one. */
export function proxyFor(url: string, env: Variables): Proxy | undefined {
  const { protocol, hostname, port } = new URL(url);
  const scheme = protocol.slice(0, -1);
  const variable = firstSet(`${scheme}_proxy`, env);
  if (variable === undefined) return undefined;
  const host = hostname.replace(/^\[|[\].]$/g, '');
  const direct = `${LOCAL},${env[firstSet('no_proxy', env) ?? ''] ?? ''}`.toLowerCase();
  const usualPort = scheme === 'https' ? '443' : '80';
  if (direct.split(/[\s,]+/).some((one) => covers(one, host, port || usualPort))) return undefined;

  const given = env[variable]?.trim() ?? '';
  const uri = given.includes('://') ? given : `http://${given}`;
  if (/^https?:/i.test(uri) && URL.canParse(uri)) return { uri, variable };
  const hint = `Write it like http://HOST:PORT, or add ${host} to NO_PROXY.`;
  throw invalidOption(`${variable} is not an http or https URL.`, hint);
}

function firstSet(name: string, env: Variables): string | undefined {
  return [name, name.toUpperCase()].find((one) => env[one]?.trim());
}

/** An entry is `*`, a domain with those below it, an address or a range, perhaps with a port. */
function covers(entry: string, host: string, port: string): boolean {
  const [, bracketed, bare, only = port] = /^(?:\[(.+)\]|([^:]+))(?::(\d+))?$/.exec(entry) ?? [];
  const name = (bracketed ?? bare ?? entry).replace(/^\*?\.|\.$/g, '');
  if (only !== port || name === '') return false;
  if (name === '*') return true;
  if (isIP(host) === 0) return host === name || host.endsWith(`.${name}`);
  const [address = '', prefix] = name.split('/');
  const most = isIP(address) === 6 ? 128 : 32;
  const bits = Number(prefix ?? most);
  if (isIP(address) === 0 || !Number.isInteger(bits) || bits < 0 || bits > most) return false;
  const range = new BlockList();
  range.addSubnet(address, bits, most === 128 ? 'ipv6' : 'ipv4');
  return range.check(host, isIP(host) === 6 ? 'ipv6' : 'ipv4');
}
