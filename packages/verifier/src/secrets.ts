import { maskSecrets, type Mask } from '@bug-hunter/contracts/internal';
import type { Environment } from '@bug-hunter/subprocess';

const INHERITED: RegExp = new RegExp(
  '^(PATH|HOME|TMPDIR|TMP|TEMP|CI|SYSTEMROOT|COMSPEC|PATHEXT|LANG|LC_ALL|TERM|NODE_OPTIONS)$',
  process.platform === 'win32' ? 'i' : '',
);
const SECRET_NAME: RegExp =
  /TOKEN|SECRET|PASSWORD|PASSWD|PRIVATE|CREDENTIAL|AUTH|COOKIE|SESSION|API_KEY|ACCESS_KEY/i;
/** Shorter values, such as "true" or "x11", would mask ordinary output. */
const SHORTEST_SECRET: number = 8;

export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name);
}

export function inheritedEnvironment(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => INHERITED.test(name)));
}

/** A check may read from a file the same secret that it was not given as a variable. */
export function maskOutput(text: string, env: Environment, mask: Mask = maskSecrets): string {
  const secrets = Object.entries(env)
    .flatMap(([name, value = '']) => (isSecretName(name) ? [value] : []))
    .filter(({ length }) => length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length);
  return mask(
    secrets.reduce((rest, secret) => rest.replaceAll(secret, '*'.repeat(secret.length)), text),
  );
}
