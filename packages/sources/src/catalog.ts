const EXTENSIONS = {
  javascript: 'js jsx mjs cjs es6 jsm',
  typescript: 'ts tsx mts cts',
  vue: 'vue',
  svelte: 'svelte',
  astro: 'astro',
  template:
    'ejs pug jade hbs handlebars mustache njk liquid eta marko erb haml slim twig jinja jinja2 j2 jsp jspx cshtml vbhtml razor asp aspx ascx cfm cfml gohtml heex eex leex ftl ftlh mako nunjucks edge',
  python: 'py pyw wsgi asgi tac',
  notebook: 'ipynb',
  cython: 'pyx',
  go: 'go',
  rust: 'rs',
  java: 'java',
  kotlin: 'kt kts',
  scala: 'scala sc',
  groovy: 'groovy',
  csharp: 'cs',
  fsharp: 'fs fsx',
  ruby: 'rb rake ru',
  php: 'php phtml',
  c: 'c h',
  cpp: 'cc cpp cxx hh hpp hxx cu ino',
  'objective-c': 'm mm',
  swift: 'swift',
  dart: 'dart',
  elixir: 'ex exs',
  erlang: 'erl hrl',
  clojure: 'clj cljs cljc',
  haskell: 'hs lhs',
  ocaml: 'ml',
  coffeescript: 'coffee',
  lua: 'lua',
  perl: 'pl pm',
  r: 'r',
  zig: 'zig',
  solidity: 'sol',
  vyper: 'vy',
  'visual-basic': 'vb vbs bas',
  pascal: 'pas dpr',
  fortran: 'f f77 f90 f95 f03 f08',
  cobol: 'cob cbl',
  ada: 'adb ads',
  assembly: 'asm s',
  julia: 'jl',
  nim: 'nim',
  crystal: 'cr',
  d: 'd',
  elm: 'elm',
  purescript: 'purs',
  rescript: 'res re',
  gleam: 'gleam',
  haxe: 'hx',
  lisp: 'lisp el scm rkt',
  tcl: 'tcl',
  raku: 'raku rakumod',
  vala: 'vala',
  gdscript: 'gd',
  coldfusion: 'cfc',
  apex: 'apex trigger',
  shell: 'sh bash zsh ksh fish bat cmd awk',
  powershell: 'ps1 psm1',
} as const;

/** No extension decides on `html` or `jinja`: the file's text and the code beside it do. */
export type Language = keyof typeof EXTENSIONS | 'html' | 'jinja';

/** The one catalog: each source extension, in lower case and with its dot, and its language. */
export const SOURCE_EXTENSIONS: ReadonlyMap<string, Language> = new Map(
  Object.entries(EXTENSIONS).flatMap(([language, extensions]) =>
    extensions.split(' ').map((extension) => [`.${extension}`, language as Language] as const),
  ),
);

const INTERPRETERS: readonly (readonly [RegExp, Language])[] = [
  [/^(ts-node(-\w+)?|tsx|deno|bun)$/, 'typescript'],
  [/^(node|nodejs|zx)$/, 'javascript'],
  [/^(python|pypy|uv)[\d.]*$/, 'python'],
  [/^((ba|da|z|k|a|fi)?sh|[gm]?awk)$/, 'shell'],
  [/^ruby[\d.]*$/, 'ruby'],
  [/^perl[\d.]*$/, 'perl'],
  [/^php[\d.]*$/, 'php'],
  [/^lua(jit)?[\d.]*$/, 'lua'],
  [/^pwsh$/, 'powershell'],
  [/^(tclsh|wish)[\d.]*$/, 'tcl'],
  [/^Rscript$/, 'r'],
  [/^escript$/, 'erlang'],
  [/^elixir$/, 'elixir'],
  [/^groovy$/, 'groovy'],
  [/^julia$/, 'julia'],
  [/^swift$/, 'swift'],
  [/^coffee$/, 'coffeescript'],
];

/** A script with content, an event handler, a script URL, or text that we cannot read. */
const MAY_RUN_CODE =
  /<script(?![^<>]{0,2000}>\s{0,200}<\/script)|[\s"'/]on[a-z]{3,40}\s{0,9}=|javascript:|\0/i;

function extensionOf(path: string): string {
  const dot = path.lastIndexOf('.');
  return dot > path.lastIndexOf('/') + 1 ? path.slice(dot).toLowerCase() : '';
}

/** Whether the first line, and not the name, says what the file is. */
export function mayHaveShebang(path: string): boolean {
  return /^(|\.f?cgi|\.\d+)$/.test(extensionOf(path));
}

/** Whether the file is source only if it holds a script. */
export function isPage(path: string): boolean {
  return /^\.(?:[sx]?html?|tm?pl)$/.test(extensionOf(path));
}

/** The language of a source file. `text` decides for a page, and for a script with no extension. */
export function languageOf(path: string, text?: string): Language | undefined {
  if (isPage(path)) return MAY_RUN_CODE.test(text ?? '') ? 'html' : undefined;
  if (!mayHaveShebang(path)) return SOURCE_EXTENSIONS.get(extensionOf(path));
  const command = /^#!(.*)/.exec(text?.slice(0, 256) ?? '')?.[1] ?? '';
  for (const word of command.split(/\s+/)) {
    const program = word.slice(word.lastIndexOf('/') + 1);
    const match = INTERPRETERS.find(([pattern]) => pattern.test(program));
    if (match) return match[1];
  }
  return undefined;
}
