const EXTENSIONS = {
  javascript: 'js jsx mjs cjs es6',
  typescript: 'ts tsx mts cts',
  vue: 'vue',
  svelte: 'svelte',
  astro: 'astro',
  template:
    'ejs pug jade hbs handlebars mustache njk liquid eta marko erb haml slim twig jinja jinja2 j2 jsp jspx cshtml razor aspx gohtml heex eex',
  python: 'py pyw',
  go: 'go',
  rust: 'rs',
  java: 'java',
  kotlin: 'kt kts',
  scala: 'scala',
  groovy: 'groovy',
  csharp: 'cs',
  fsharp: 'fs fsx',
  ruby: 'rb rake',
  php: 'php phtml',
  c: 'c h',
  cpp: 'cc cpp cxx hh hpp hxx',
  'objective-c': 'm mm',
  swift: 'swift',
  dart: 'dart',
  elixir: 'ex exs',
  erlang: 'erl',
  clojure: 'clj cljs cljc',
  haskell: 'hs',
  ocaml: 'ml',
  coffeescript: 'coffee',
  lua: 'lua',
  perl: 'pl pm',
  r: 'r',
  zig: 'zig',
  solidity: 'sol',
  shell: 'sh bash zsh ksh',
  powershell: 'ps1 psm1',
} as const;

/** No extension decides on `jinja`: the file's text and the code beside it do. */
export type Language = keyof typeof EXTENSIONS | 'jinja';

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
  [/^(ba|da|z|k|a)?sh$/, 'shell'],
  [/^ruby[\d.]*$/, 'ruby'],
  [/^perl[\d.]*$/, 'perl'],
  [/^php[\d.]*$/, 'php'],
  [/^lua(jit)?[\d.]*$/, 'lua'],
  [/^pwsh$/, 'powershell'],
];

function extensionOf(path: string): string {
  const dot = path.lastIndexOf('.');
  return dot > path.lastIndexOf('/') + 1 ? path.slice(dot).toLowerCase() : '';
}

/** Whether the first line, and not the name, says what the file is. */
export function mayHaveShebang(path: string): boolean {
  return /^(|\.f?cgi|\.\d+)$/.test(extensionOf(path));
}

/** The language of a source file. `text`, or its start, decides for a script with no extension. */
export function languageOf(path: string, text?: string): Language | undefined {
  if (!mayHaveShebang(path)) return SOURCE_EXTENSIONS.get(extensionOf(path));
  const command = /^#!(.*)/.exec(text?.slice(0, 256) ?? '')?.[1] ?? '';
  for (const word of command.split(/\s+/)) {
    const program = word.slice(word.lastIndexOf('/') + 1);
    const match = INTERPRETERS.find(([pattern]) => pattern.test(program));
    if (match) return match[1];
  }
  return undefined;
}
