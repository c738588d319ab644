const JINJA = /\.(?:jinja2?|j2)$/i;
const PAGE = /\.html?$/i;
const STATEMENT = /\{%[-+]?\s{0,40}[a-z]/;
const OUTPUT = /\{\{[-+]?\s{0,40}[a-z_]/i;
/** Site generators use the same signs, below a header of their own. */
const FRONT_MATTER = /^---[\r\n]/;

/** Whether a file of a repository with Python code is a Jinja or Django template. */
export function isJinja(path: string, text: string): boolean {
  if (JINJA.test(path)) return true;
  if (!PAGE.test(path) || FRONT_MATTER.test(text)) return false;
  // Frameworks for the browser write `{{ }}` too, so alone it counts only among templates.
  return STATEMENT.test(text) || (/templates?\/|jinja2?\//i.test(path) && OUTPUT.test(text));
}
