import { join } from 'node:path';
import { BugHunterError } from '@bug-hunter/contracts';
import type { Environment } from '@bug-hunter/subprocess';
import { admit } from '../admission.js';
import type { WorkOptions } from '../api.js';
import type { ScanJob } from '../child/protocol.js';
import { unseal } from '../credentials.js';
import { workerLists } from '../permit.js';
import type { Settings } from '../settings.js';
import type { Entry } from '../stores/store.js';

/** What locates programs, proxies and certificates. The service's token and keys are not among it. */
const INHERITED =
  /^(PATH|PATHEXT|SYSTEMROOT|COMSPEC|LANG|TZ|(HTTPS?|NO)_PROXY|SSL_CERT_(FILE|DIR)|GIT_SSL_CA(INFO|PATH)|NODE_EXTRA_CA_CERTS)$/i;

/** Throws when the settings name a variable that the service does not have. */
export function workerEnvironment(name: string, settings: Settings, env: Environment): Environment {
  const pairs = Object.entries(settings.workers[name]?.env ?? {}).map(([given, source]) => {
    if (env[source] !== undefined) return [given, env[source]];
    throw new BugHunterError('invalid-settings', `The worker ${name} needs ${source}.`, {
      hint: 'Set that variable in the environment of every process that runs scans.',
    });
  });
  return Object.fromEntries(pairs) as Environment;
}

export async function scanJob(
  { scan, credentials, permit }: Entry,
  given: Pick<ScanJob, 'calls' | 'scratch'>,
  { settings, inFleet, secret = '' }: { settings: Settings; inFleet: boolean; secret?: string },
  { env = {}, toolVersion }: WorkOptions,
): Promise<ScanJob> {
  const { allowPaths, allowHosts } = await workerLists(permit, settings, inFleet);
  const { request } = await admit(scan.request, { ...settings, allowPaths, allowHosts });
  const { worker, verification } = request;
  const [home, tmp] = [join(given.scratch, 'home'), join(given.scratch, 'tmp')];
  return {
    ...{ ...given, request, toolVersion },
    ...(credentials &&
      'url' in request && { credentials: unseal(credentials, secret, scan.id, request.url) }),
    settings: { allowPaths, limits: settings.limits },
    worker: worker === undefined ? undefined : settings.workers[worker],
    verification: verification === undefined ? undefined : settings.verifications[verification],
    env: {
      ...Object.fromEntries(Object.entries(env).filter(([name]) => INHERITED.test(name))),
      ...{ HOME: home, USERPROFILE: home, TMPDIR: tmp, TEMP: tmp, TMP: tmp },
    },
    workerEnv: worker === undefined ? {} : workerEnvironment(worker, settings, env),
  };
}
