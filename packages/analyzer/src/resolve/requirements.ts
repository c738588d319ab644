/** The files that name the versions of a Python project's libraries, the most exact first. */
export const REQUIREMENT_FILES: readonly string[] = [
  'uv.lock',
  'poetry.lock',
  'requirements.txt',
  'requirements/base.txt',
  'pyproject.toml',
  'setup.cfg',
  'setup.py',
  'Pipfile',
];

const BOUND = /(<?)[=~^>]{0,3} ?v?(\d+)(?:\.(\d+))?[\w.*+]*/g;

/** The oldest version of a library that such a file admits, if it gives one. `name` has no marks but `-`. */
export function oldestVersion(text: string, name: string): [number, number] | undefined {
  const locked = String.raw`^name = "${name}"\r?\nversion = "`;
  const inTable = String.raw`^${name} ?= ?(?:\{ ?version ?= ?)?["']`;
  const inList = String.raw`(?:^ {0,16}|["'])${name}(?:\[[\w, -]{0,80}\])? ?\(?(?=[<>~!]|==)`;
  const [, range = ''] =
    new RegExp(`(?:${locked}|${inTable}|${inList})([^\\n"';#]{1,80})`, 'im').exec(text) ?? [];
  const bounds = [...range.replace(/!= ?[\w.*]+/g, '').matchAll(BOUND)];
  const lower = bounds.find(([, isUpper]) => !isUpper);
  return lower ? [Number(lower[2]), Number(lower[3] ?? 0)] : bounds.length > 0 ? [0, 0] : undefined;
}
