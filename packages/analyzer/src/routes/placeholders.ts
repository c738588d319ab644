/** A named part of a route's path. */
export interface Placeholder {
  /** As the route writes it. */
  text: string;
  /** A group with no name is called by its position. */
  name: string;
  /**
   * A `word` has only letters, digits and dashes, and a `segment` has no slash. Of a converter
   * that the application defines, it is `unknown`.
   */
  holds: 'word' | 'segment' | 'anything' | 'unknown' | { pattern: string };
}

const PATTERN = String.raw`(?:[^()]|\([^()]{0,200}\)){1,200}`;
const FORMS = new RegExp(
  [
    String.raw`\(\?P<(?<group>\w{1,80})>(?<pattern>${PATTERN})\)`,
    String.raw`(?<=^|/)\((?=[\\.[])(?<unnamed>${PATTERN})\)`,
    String.raw`<(?<filtered>\w{1,80}):re:(?<filter>[^<>]{1,200})>`,
    String.raw`<(?:(?<converter>[^<>:]{1,200}):)?(?<angled>\w{1,80})>`,
    String.raw`\{(?<braced>\w{1,80})(?::(?<format>(?:[^{}]|\{[\d,]{1,9}\}){1,200}))?\}`,
    String.raw`:(?<plain>\w{1,80})\??`,
  ].join('|'),
  'g',
);

const CONVERTERS: ReadonlyMap<string, Placeholder['holds']> = new Map([
  ...['int', 'float', 'uuid', 'slug', 'any'].map((name) => [name, 'word'] as const),
  ...['', 'str', 'string', 'default'].map((name) => [name, 'segment'] as const),
  ['path', 'anything'],
]);

/** What `string(length=2)` and its like hold. */
function ofConverter(converter: string): Placeholder['holds'] | undefined {
  return CONVERTERS.get(converter.replace(/\(.*/, ''));
}

function ofPattern(pattern: string): Placeholder['holds'] {
  if (/^\[\^\/\.?\][*+]\??$/.test(pattern)) return 'segment';
  // `[A-z]` holds the marks between the two alphabets.
  const isWord = !/[^\w()[\]{},|?*+:-]|[A-Z\d]-[a-z]/.test(pattern.replace(/\\[dw-]/g, '_'));
  return isWord ? 'word' : { pattern };
}

/** Flask writes `<int:id>` and Bottle `<id:int>`; Starlette writes `{id:int}` and Ninja `{int:id}`. */
function ofPair(name: string, converter: string): Omit<Placeholder, 'text'> {
  const isSwapped =
    ofConverter(converter) === undefined && /^\w+$/.test(converter) && ofConverter(name);
  if (isSwapped) return { name: converter, holds: isSwapped };
  const isPattern = !/^\w+(?:\(.*\))?$/.test(converter);
  return { name, holds: ofConverter(converter) ?? (isPattern ? ofPattern(converter) : 'unknown') };
}

/** Reads `:name`, `<int:name>`, `{name:path}`, `(?P<name>…)` and `(…)`. */
export function placeholdersOf(route: string): Placeholder[] {
  let position = 0;
  return [...route.matchAll(FORMS)].map(({ 0: text, groups = {} }) => {
    const { group, filtered, angled, braced, plain, converter, format } = groups;
    const name = group ?? filtered ?? angled ?? braced ?? plain ?? `${position++}`;
    const pattern = groups.pattern ?? groups.filter ?? groups.unnamed;
    if (pattern !== undefined) return { text, name, holds: ofPattern(pattern) };
    return { text, ...ofPair(name, converter ?? format ?? '') };
  });
}
