import type { EntryPoint, RouteList } from '@bug-hunter/contracts';

export function entryPoint(title: string, changes: Partial<EntryPoint> = {}): EntryPoint {
  const [method, path = ''] = title.split(' ');
  return {
    ...{ kind: 'http', method, path, access: 'user' },
    handler: { file: 'server/src/orders/handlers.ts', line: 12, endLine: 20 },
    ...{ chain: [], inputs: [], stores: [], sinks: [], input: 'none' },
    ...changes,
  };
}

export const EXPORT = entryPoint('GET /export', {
  access: 'public',
  handler: { file: 'src/routes/export.ts', line: 13, endLine: 17, name: 'exportAll' },
  inputs: [{ channel: 'query', name: 'name' }, { channel: 'body' }],
  sinks: [
    { kind: 'command', code: 'exec(…)', file: 'src/archive.ts', line: 31, reachedByInput: true },
  ],
  input: 'followed',
});

export const REMOVE = entryPoint('DELETE /orders/{id}', {
  access: 'role',
  chain: [
    { name: 'signedIn', file: 'auth.ts', line: 3 },
    { name: 'admin', file: 'auth.ts', line: 9 },
  ],
  check: { file: 'auth.ts', line: 10, code: '!user.isAdmin', note: 'refuses a plain member' },
  inputs: [{ channel: 'params', name: 'id' }],
  stores: [{ store: 'orders', operation: 'write', file: 'db.ts', line: 5 }],
  input: 'partly',
});

export const ENTRY_POINTS = [
  EXPORT,
  entryPoint('GET /orders/{id}'),
  REMOVE,
  entryPoint('- mail', { kind: 'job', method: undefined, access: 'unknown', input: 'lost' }),
];

export function routeList(changes: Partial<RouteList> = {}): RouteList {
  const { entryPoints = ENTRY_POINTS } = changes;
  return {
    ...{ schemaVersion: 1, artifact: 'bug-hunter-routes', targets: ['.'] },
    ...{ complete: true, incompleteReasons: [], unread: [], gaps: [] },
    ...{ total: entryPoints.length, entryPoints },
    ...changes,
  };
}

/** An entry point with `text` in every field that a repository can fill. */
export function entryPointFilledWith(text: string): EntryPoint {
  const place = { file: text, line: 1 };
  return {
    ...{ kind: 'http', method: text, path: text, access: 'public', input: 'partly' },
    handler: { ...place, endLine: 2, name: text },
    chain: [{ ...place, name: text }],
    check: { ...place, code: text, note: text },
    inputs: [{ channel: text, name: text }],
    stores: [{ ...place, store: text, operation: 'read' }],
    rights: [{ ...place, name: text }],
    records: [
      { ...place, store: text, operation: 'read', input: text, tie: { ...place, code: text } },
    ],
    sinks: [{ ...place, kind: text, code: text, reachedByInput: true }],
  };
}
