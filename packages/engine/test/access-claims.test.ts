import type { WeakenedRoute } from '@bug-hunter/changes/internal';
import { claimSchema, type Claim, type EntryPoint } from '@bug-hunter/contracts/internal';
import { expect, it } from 'vitest';
import { AccessClaims } from '../src/stages/access-claims.js';
import type { Sources } from '../src/stages/read-sources.js';

const text =
  'function show(req) {\n  const { id } = req.params;\n  return Note.findOne({ id });\n}';
const sources = {
  all: new Map([['a.js', { result: { text, parsed: {} } }]]),
} as unknown as Sources;
const at = (line: number): { file: string; line: number } => ({ file: 'a.js', line });

function claimFor(
  access: EntryPoint['access'],
  loss: WeakenedRoute['losses'][number],
  other: Partial<EntryPoint> = {},
): Claim {
  const now: EntryPoint = {
    ...{ kind: 'http', method: 'GET', path: '/notes/{id}', access, input: 'followed' },
    ...{ handler: { ...at(1), endLine: 4 }, chain: [], inputs: [], stores: [], sinks: [] },
    ...other,
  };
  const route: WeakenedRoute = { was: now, now, losses: [loss], edit: at(2), isDoubtful: false };
  return claimSchema.parse(new AccessClaims(sources, (shown) => shown).claimOf([route]));
}

it('words a lost right, and does not lower it for the role that is left', () => {
  const had = { ...at(2), code: 'notes:read' };
  const claim = claimFor('role', { of: 'right', had, detail: 'no longer asks for notes:read' });
  expect(claim).toMatchObject({
    ...{ severity: 'High', cwe: 'CWE-862', lines: '2' },
    runtimeTrigger: 'As a user without notes:read, GET /notes/{id}',
  });
  expect(claim.reach).toBeUndefined();
});

it("words a lost tie, with the store's use in its trace", () => {
  const had = { ...at(3), code: 'owner: req.user.id' };
  const claim = claimFor('user', { of: 'tie', had, use: at(3), detail: 'reads notes' });
  expect(claim).toMatchObject({
    cwe: 'CWE-639',
    runtimeTrigger: "As any signed-in user, GET /notes/{id} for another user's record",
  });
  expect(claim.trace?.map(({ location }) => location.startLine)).toEqual([1, 3, 2]);
  expect(claim.evidence).toContain('owner: req.user.id');
});

it('words the call of a procedure as the access rules do', () => {
  const loss = { of: 'access', had: undefined, detail: 'no longer needs a role' } as const;
  const claim = claimFor('user', loss, { kind: 'rpc', method: undefined, path: 'notes.show' });
  expect(claim.runtimeTrigger).toBe('As any signed-in user, call notes.show');
});
