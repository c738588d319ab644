import { decode, type Snapshot, type SnapshotEntry } from '@bug-hunter/contracts';

const JINJA = /\.(?:jinja2?|j2)$/i;
const PAGE = /\.html?$/i;
const STATEMENT = /\{%[-+]?\s{0,40}[a-z]/;
const OUTPUT = /\{\{[-+]?\s{0,40}[a-z_]/i;
/** Site generators use the same signs, below a header of their own. */
const FRONT_MATTER = /^---\r?\n/;

/** Whether the name leaves it open that Python code renders the file. */
export function mayBeJinja(path: string): boolean {
  return JINJA.test(path) || PAGE.test(path);
}

/** Whether a file of a repository with Python code is a Jinja or Django template. */
export function isJinja(snapshot: Snapshot, { path, kind }: SnapshotEntry): boolean {
  if (JINJA.test(path)) return true;
  const read = kind === 'file' && PAGE.test(path) ? snapshot.read(path) : undefined;
  if (!read?.ok) return false;
  const { text } = decode(read.bytes);
  if (FRONT_MATTER.test(text)) return false;
  // Frameworks for the browser write `{{ }}` too, so alone it counts only among templates.
  return STATEMENT.test(text) || (/templates?\/|jinja2?\//i.test(path) && OUTPUT.test(text));
}
