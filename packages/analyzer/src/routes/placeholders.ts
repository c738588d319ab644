/** A named part of a route's path. */
export interface Placeholder {
  /** As the route writes it. */
  text: string;
  name: string;
  /** A `word` has only letters, digits and dashes; a `segment` has no slash. */
  holds: 'word' | 'segment' | 'anything';
}

const FORMS = new RegExp(
  [
    String.raw`\(\?P<(?<group>\w{1,80})>(?<pattern>[^()]{0,200})\)`,
    String.raw`<(?:(?<converter>[^<>:]{1,200}):)?(?<angled>\w{1,80})>`,
    String.raw`\{(?<braced>\w{1,80})(?::(?<format>[^{}]{1,200}))?\}`,
    String.raw`:(?<plain>\w{1,80})\??`,
  ].join('|'),
  'g',
);

function holdsOf(form: string): Placeholder['holds'] {
  if (/^(?:str|string|)$|\[\^/.test(form)) return 'segment';
  return /^path$|(?<![\\[])\.[*+]|\\S/.test(form) ? 'anything' : 'word';
}

/** Reads `:name`, `<int:name>`, `{name:path}` and `(?P<name>…)`. */
export function placeholdersOf(route: string): Placeholder[] {
  return [...route.matchAll(FORMS)].map(({ 0: text, groups = {} }) => ({
    text,
    name: groups.group ?? groups.angled ?? groups.braced ?? groups.plain ?? '',
    holds: holdsOf(groups.pattern ?? groups.converter ?? groups.format ?? ''),
  }));
}
