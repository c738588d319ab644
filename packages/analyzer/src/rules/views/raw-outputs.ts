/** A place where a template writes a field of its data without escaping it. */
export interface RawOutput {
  start: number;
  end: number;
  /** `*` is any element, and `**` anything inside. */
  fields: string[];
}

interface Syntax {
  extensions: RegExp;
  /** Named groups: `raw` or `json` is written; `item` walks `list`; `file` is included. */
  marks: readonly string[];
}

const PATH = String.raw`[\w$]{1,80}(?:\??\.[\w$]{1,80}){0,5}`;
const GAP = String.raw`\s{0,40}`;
const VALUE = String.raw`${GAP}(?:JSON\.stringify\((?<json>${PATH})\)|(?<raw>${PATH})(?: ?(?:\|\||\?\?) ?(?:''|""))?)`;
const FILE = String.raw`(?<file>[\w./-]{1,200})`;
const ITEM = String.raw`(?<item>[\w$]{1,80})`;
const LIST = `(?<list>${PATH})`;

const SYNTAXES: readonly Syntax[] = [
  {
    extensions: /\.(?:ejs|html)$/,
    marks: [
      `<%-${VALUE};?${GAP}[-_]?%>`,
      String.raw`\binclude[( ]${GAP}['"]?${FILE}['"]?${GAP}\)?;?${GAP}[-_]?%>`,
      String.raw`(?<![\w$.])${LIST}\.forEach\((?:function ?)?\(?${ITEM}`,
      String.raw`\bfor ?\((?:const|let|var) ${ITEM} of ${LIST}`,
    ],
  },
  {
    extensions: /\.(?:hbs|handlebars|mustache|html)$/,
    marks: [
      String.raw`\{\{~?[{&]${GAP}(?<raw>${PATH})${GAP}\}?~?\}\}`,
      String.raw`\{\{>${GAP}${FILE}${GAP}\}\}`,
      String.raw`\{\{~?#(?<enter>each|with) (?<list>[^\s}]{1,200})(?: as \|${ITEM})?`,
      String.raw`\{\{~?/(?<leave>each|with)`,
    ],
  },
  {
    extensions: /\.(?:pug|jade)$/,
    marks: [
      String.raw`!\{${VALUE}${GAP}\}`,
      String.raw`(?<=^[ \t]{0,200}|[\w)])!=${VALUE}[ \t]{0,40}\r?$`,
      String.raw`^[ \t]{0,200}(?:include|extends) ${FILE}`,
      String.raw`\b(?:each|for) ${ITEM}(?:, ?\w{1,40})? in ${LIST}`,
    ],
  },
  {
    extensions: /\.(?:njk|nunjucks|html)$/,
    marks: [
      String.raw`\{\{-?${GAP}(?:(?<json>${PATH}) ?\| ?dump|(?<raw>${PATH}))${GAP}\|${GAP}safe${GAP}-?\}\}`,
      String.raw`\{%-?${GAP}(?:include|extends) ['"]${FILE}`,
      String.raw`\{%-?${GAP}for ${ITEM} in ${LIST}`,
    ],
  },
];

const COMMENTS: readonly (readonly [string, string])[] = [
  ['{{!--', '--}}'],
  ['{#', '#}'],
];

export const isTemplate = (path: string): boolean =>
  SYNTAXES.some(({ extensions }) => extensions.test(path));

function isCommented(text: string, at: number): boolean {
  const line = text.slice(text.lastIndexOf('\n', at) + 1, at);
  return (
    /^\s*\/\/-/.test(line) ||
    COMMENTS.some(([open, close]) => {
      const opened = text.lastIndexOf(open, at);
      return opened >= 0 && text[opened - 1] !== '{' && text.indexOf(close, opened) > at;
    })
  );
}

/** What a template writes unescaped, and the templates that it shares its data with. */
export function readTemplate(
  path: string,
  text: string,
): { outputs: RawOutput[]; includes: string[] } {
  const marks = SYNTAXES.filter(({ extensions }) => extensions.test(path))
    .flatMap((syntax) => syntax.marks.flatMap((mark) => [...text.matchAll(new RegExp(mark, 'gm'))]))
    .sort((a, b) => a.index - b.index);
  const outputs: RawOutput[] = [];
  const includes: string[] = [];
  const items = new Map<string, string[]>();
  const contexts: string[][] = [];
  const fieldsOf = (written: string): string[] => {
    const [first = '', ...rest] = written.split(/\??\./);
    const own = first === 'this' || first === 'locals' ? [] : [first];
    return [...(items.get(first) ?? [...(contexts.at(-1) ?? []), ...own]), ...rest];
  };
  for (const { 0: whole, index: start, groups = {} } of marks) {
    const { raw, json, file, item, list, enter, leave } = groups;
    const written = raw ?? json;
    if (leave) contexts.pop();
    else if (list) {
      const fields = [...fieldsOf(list), ...(enter === 'with' ? [] : ['*'])];
      if (item) items.set(item, fields);
      if (enter) contexts.push(fields);
    } else if (isCommented(text, start)) continue;
    else if (file) includes.push(file);
    else if (written) {
      const fields = [...fieldsOf(written), ...(json ? ['**'] : [])];
      outputs.push({ start, end: start + whole.trimEnd().length, fields });
    }
  }
  return { outputs, includes };
}
