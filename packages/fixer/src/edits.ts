/** Replaces the UTF-16 units from `start` up to `end`. */
export interface Edit {
  start: number;
  end: number;
  text: string;
}

function same(a: Edit, b: Edit): boolean {
  return a.start === b.start && a.end === b.end && a.text === b.text;
}

/** Equal edits do not collide: two fixes may need the same import or helper. */
export function collide(these: readonly Edit[], those: readonly Edit[]): boolean {
  return these.some((a) => those.some((b) => !same(a, b) && a.start < b.end && b.start < a.end));
}

/** The edits must not collide. Insertions at one place keep their order. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  const distinct = edits.filter((edit, at) => edits.findIndex((other) => same(edit, other)) === at);
  let [result, done] = ['', 0];
  for (const edit of distinct.sort((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.substring(done, edit.start) + edit.text;
    done = edit.end;
  }
  return result + text.slice(done);
}

export function withoutBom(text: string): string {
  return text.replace(/^\ufeff/, '');
}

/** `text` with the line endings of `original`, unless that mixes them. */
export function withEndingsOf(original: string, text: string): string {
  const [ending, other] = new Set(original.match(/\r?\n/g));
  return ending === undefined || other !== undefined ? text : text.replace(/\r?\n/g, ending);
}
