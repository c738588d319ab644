import type { EntryPointRef, TraceStep } from '@bug-hunter/contracts/internal';

const CALLERS: Record<EntryPointRef['access'], string> = {
  public: 'With no session or key',
  unknown: 'As any signed-in user',
  user: 'As any signed-in user',
  role: 'With the role that it asks for',
};

/** `GET /a`, or the name of a procedure. */
export function titleOfRef({ method, path }: EntryPointRef): string {
  return method === undefined ? path : `${method} ${path}`;
}

/** "As any signed-in user, DELETE /notes/{id}". */
export function requestBy(
  caller: EntryPointRef['access'] | { lacks: string },
  route: EntryPointRef,
): string {
  const who = typeof caller === 'string' ? CALLERS[caller] : `As a user without ${caller.lacks}`;
  return `${who}, ${route.kind === 'http' ? '' : 'call '}${titleOfRef(route)}`;
}

/** A claim's `evidence`. Only the anchor is in backticks, since the ledger checks what is. */
export function evidenceText(trace: readonly TraceStep[], anchor: TraceStep): string {
  const story = trace.map(({ location: at, note }) => `${at.file}:${at.startLine}: ${note}`);
  return `${story.join('\n').replaceAll('`', "'")}\n\n\`\`\`\n${anchor.code}\n\`\`\``;
}
