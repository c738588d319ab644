import { BugHunterError } from '@bug-hunter/contracts';
import { MODEL_ROLES, proxyFor, type ModelRole, type Proxy } from '@bug-hunter/contracts/internal';
import { invalidOption } from '@bug-hunter/contracts/internal';
import type { Environment } from '@bug-hunter/subprocess';
import { EFFORTS, OWN_SERVER, PROVIDERS, type Provider } from './providers.js';

export interface ModelChoice {
  /** `PROVIDER/NAME`, for each role that `roles` leaves out. */
  model: string;
  roles?: { [Role in ModelRole]?: string | undefined } | undefined;
  /** The server of `openai-compatible`; without such a model, that of the one provider in use. */
  baseUrl?: string | undefined;
  /** The provider's default when absent. A model that refuses it is asked without. */
  reasoningEffort?: 'low' | 'medium' | 'high' | undefined;
  /** Where the keys and the proxy variables are looked up. */
  env: Environment;
}

/** One model on one server. It holds a key, so it is never stored or shown. */
export interface Endpoint {
  /** `PROVIDER/NAME`. */
  model: string;
  name: string;
  provider: Provider;
  url: string;
  key: string | undefined;
  keyVariable: string;
  proxy: Proxy | undefined;
  effort: ModelChoice['reasoningEffort'];
}

/** Roles that name the same model get the same object. */
export function resolveEndpoints(choice: ModelChoice): Record<ModelRole, Endpoint> {
  const modelOf = (role: ModelRole): string => choice.roles?.[role] ?? choice.model;
  split(choice.model);
  const { reasoningEffort } = choice;
  if (reasoningEffort !== undefined && !EFFORTS.includes(reasoningEffort)) {
    const hint = `Give one of: ${EFFORTS.join(', ')}.`;
    throw invalidOption(`reasoningEffort is ${reasoningEffort}.`, hint);
  }
  const models = [...new Set(MODEL_ROLES.map(modelOf))];
  const used = new Set(models.map((model) => split(model).id));
  const baseUrl = choice.baseUrl === undefined ? undefined : checkedUrl(choice.baseUrl);
  if (baseUrl !== undefined && used.size > 1 && !used.has(OWN_SERVER)) {
    const hint = 'One server must not get the keys of two providers. Use one, or drop --base-url.';
    throw invalidOption(`--base-url could mean ${[...used].join(' or ')}.`, hint);
  }
  const endpoints = new Map(
    models.map((model) => {
      const moved = used.size === 1 || split(model).id === OWN_SERVER;
      return [model, endpoint(model, moved ? baseUrl : undefined, choice)];
    }),
  );
  const entries = MODEL_ROLES.map((role) => [role, endpoints.get(modelOf(role))]);
  return Object.fromEntries(entries) as Record<ModelRole, Endpoint>;
}

/** Throws unless the endpoint has what a call needs. An estimate needs none of it. */
export function checkAccess({ model, provider, url, key, keyVariable }: Endpoint): void {
  if (url === '') {
    const hint = 'Add --base-url, such as http://127.0.0.1:11434/v1 for Ollama.';
    throw invalidOption(`${model} has no server.`, hint);
  }
  if (key === undefined && provider.host) {
    throw new BugHunterError('missing-key', `${model} needs a key, and none is set.`, {
      hint: `Set ${provider.keyVariables.join(' or ')} in the environment. No .env file is read.`,
    });
  }
  // The HTTP client would quote such a key in its error.
  if (key !== undefined && !/^[\x21-\x7e]+$/.test(key)) {
    throw new BugHunterError('bad-key', `${keyVariable} holds a character that no key has.`, {
      hint: 'Look for a space or a line break in it.',
    });
  }
}

function split(model: string): { id: string; name: string; provider: Provider } {
  const [, id = '', name = ''] = /^([^/]+)\/([^\s\p{Cc}]+)$/u.exec(model) ?? [];
  const provider = PROVIDERS.get(id);
  if (provider) return { id, name, provider };
  const hint = `Write PROVIDER/NAME, where PROVIDER is one of: ${[...PROVIDERS.keys()].join(', ')}.`;
  throw invalidOption(`The model ${JSON.stringify(model)} is not of a known provider.`, hint);
}

function endpoint(model: string, baseUrl: string | undefined, choice: ModelChoice): Endpoint {
  const { env, reasoningEffort: effort } = choice;
  const { name, provider } = split(model);
  const { host, keyVariables } = provider;
  if (baseUrl === undefined && host && env[host.usualVariable]) {
    const hint = `Give the server with --base-url, or unset the variable to use ${host.url}.`;
    const message = `${host.usualVariable} is set, but only --base-url chooses a server.`;
    throw invalidOption(message, hint);
  }
  const keyVariable = keyVariables.find((one) => env[one]?.trim()) ?? keyVariables[0];
  const key = env[keyVariable]?.trim() || undefined;
  const url = baseUrl ?? host?.url ?? '';
  const proxy = url === '' ? undefined : proxyFor(url, env);
  return { model, name, provider, url, key, keyVariable, proxy, effort };
}

/** The text is never quoted back: it may hold a password. */
function checkedUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    const hint = 'Write it like http://HOST:PORT/v1.';
    throw invalidOption('--base-url is not an http or https URL.', hint);
  }
  if (url.username || url.password || url.search || url.hash) {
    const hint = "Put the key in the provider's environment variable.";
    throw invalidOption('--base-url may hold no user, password, query or fragment.', hint);
  }
  return url.origin + url.pathname.replace(/\/+$/, '');
}
