import { validateInput, type InputSource } from '@bug-hunter/contracts';
import { admitUrl } from './allowed-hosts.js';
import { admitPath } from './allowed-paths.js';
import { refusal } from './errors.js';
import { gitRequestSchema, pathRequestSchema, type ScanRequest } from './request.js';
import type { Settings } from './settings.js';

export function requestPart(name: string): InputSource {
  return { name, code: 'invalid-request', hint: 'Correct it and send it again.' };
}

function requireNamed(kind: string, name: string | undefined, named: object): void {
  if (name === undefined || Object.hasOwn(named, name)) return;
  const names = Object.keys(named).join(', ');
  const hint = names ? `Choose from: ${names}.` : `The operator's settings name no ${kind}.`;
  throw refusal('unknown-setting', `No ${kind} is named ${name}.`, hint);
}

/**
 * Checks a request against the settings, and gives it as it may be stored and shown. A worker
 * checks again: its settings may differ, and a folder may have become a link.
 */
export async function admit(
  input: unknown,
  settings: Settings,
): Promise<{ request: ScanRequest; credentials?: string }> {
  const isPath = typeof input === 'object' && input !== null && 'path' in input;
  const schema = isPath ? pathRequestSchema : gitRequestSchema;
  const request = validateInput(input, schema, requestPart('The request'));
  requireNamed('worker', request.worker, settings.workers);
  requireNamed('verification', request.verification, settings.verifications);
  if ('path' in request) {
    return { request: { ...request, path: await admitPath(request.path, settings.allowPaths) } };
  }
  const { url, credentials } = admitUrl(request.url, settings.allowHosts);
  return { request: { ...request, url }, credentials };
}
