import { ts } from 'ts-morph';
import type { Edit } from '../edits.js';
import {
  assertMayThrow,
  callAround,
  decline,
  insert,
  isPlainRead,
  lastWord,
  replace,
} from './site.js';
import type { Repair, Site } from './site.js';
import { bare, type Source } from './source-file.js';
import { Style, type Binding } from './style.js';
import { assertRaw, builderOf, holesOf, merged, partsOf, type Part } from './text-parts.js';

/** Built into a shell, a script on Windows, or itself running what its arguments say. */
const NEEDS_SHELL = new RegExp(
  `^(${[
    '\\.|cd|echo|eval|exec|exit|export|set|source|time|type|ulimit|umask|wait|command|kill|printf|test',
    'call|copy|del|dir|erase|md|mkdir|move|rd|ren|rmdir|start|.*\\.(bat|cmd)',
    'npm|npx|yarn|pnpm|bower|gulp|grunt|tsc|eslint|prettier|webpack|code',
    '(ba|z|k|da|c|fi)?sh|cmd|powershell|pwsh|osascript|node|deno|bun|python[\\d.]*|perl|ruby|php|lua|java',
    'sudo|su|doas|env|nice|nohup|timeout|watch|xargs|ssh|scp|rsync|adb|docker|kubectl|find|[gm]?awk|sed|make',
    'mysql|psql|sqlite3|mongo(sh)?',
  ].join('|')})(\\.exe)?$`,
  'i',
);
/** Only a value with such a name is taken for one word when the command leaves it unquoted. */
const ONE_WORD =
  /^(host|hostname|ip|address|addr|domain|url|uri|file|filename|path|filepath|dir|directory|folder|name|username|user|id|pid|port|branch|tag|ref|sha|hash|commit|version|iface|interface|device)$/;
const MANY_WORDS =
  /^(args?|arguments|argv|opts?|options?|flags?|params?|parameters|cmd|command|script|code|glob|pattern)$/;

/** `exec` of a string becomes `execFile` of a program and its arguments. */
export function fixShellCommand(site: Site): Repair {
  const { source, node } = site;
  const call = callAround(node);
  const [argument, ...rest] = call.arguments ?? [];
  if (!argument || bare(argument) !== bare(node)) decline('the input is not in the command');
  const style = new Style(source);
  const callee = shellFreeTwin(source, style, call);
  assertNoShellOption(source, rest);
  const { built, constant } = builderOf(source, argument);
  if (constant?.type) decline('the command has a declared type');
  const [program, ...words] = splitWords(partsOf(built));
  const [file] = program ?? [];
  if (program?.length !== 1 || typeof file !== 'string') decline('the program is not fixed text');
  if (
    file.includes('=') ||
    /node_modules/.test(file) ||
    NEEDS_SHELL.test(file.split('/').at(-1) ?? '')
  ) {
    decline(`\`${file}\` needs a shell, or runs what its arguments say`);
  }

  const guard = (): Binding => {
    assertMayThrow(site, built);
    return style.helper('notAnOption', built, notAnOption);
  };
  const helpers: Edit[] = [];
  const list = words.map((word, at) => {
    holesOf(word).forEach((hole) => assertRaw(source, hole));
    const earlier = words.slice(0, at).map((one) => one[0]);
    const flags = [earlier.at(-1), word[0]].filter((flag) => typeof flag === 'string');
    if (
      holesOf(word).length > 0 &&
      flags.some((flag) => /^(-[ce]$|--?[\w-]*(exec|eval|command|pack|config))/.test(flag))
    ) {
      decline('the input is the value of an option that may run it');
    }
    const [first = ''] = word;
    const mayBeOption =
      typeof first !== 'string' ? !earlier.includes('--') : /^--?$/.test(first) && word.length > 1;
    if (!mayBeOption) return style.text(word);
    if (typeof first === 'string') decline('the input names an option');
    const helper = guard();
    helpers.push(...helper.edits);
    return `${helper.name}(${word.length === 1 ? first.getText() : style.text(word)})`;
  });

  const array = `[${list.join(', ')}]`;
  const head = style.string(file);
  const edits = constant
    ? [replace(built, array), insert(argument.getStart(), `${head}, `)]
    : [replace(argument, `${head}, ${array}`)];

  const guarded = list.some((word) => word.startsWith('notAnOption'));
  return {
    edits: [replace(call.expression, callee.name), ...edits, ...callee.edits, ...helpers],
    summary: `Runs ${file} with an argument array and no shell${guarded ? ', and throws for a value that starts with a dash' : ''}.`,
  };
}

function notAnOption(name: string): string {
  return `function ${name}(value«: unknown»)«: string» {
  if (/^-/.test(String(value))) throw new Error('An argument may not start with a dash');
  return String(value);
}`;
}

function shellFreeTwin(
  source: Source,
  style: Style,
  call: ts.CallExpression | ts.NewExpression,
): Binding {
  const origin = source.originOf(call.expression);
  if (origin === 'child_process.exec') return style.builtIn(call, 'child_process', 'execFile');
  if (origin === 'child_process.execSync')
    return style.builtIn(call, 'child_process', 'execFileSync');
  const promised = (node: ts.Node, of: string): ts.CallExpression | undefined => {
    const value = source.valueOf(node);
    if (!ts.isCallExpression(value) || source.originOf(value.expression) !== 'util.promisify')
      return undefined;
    return value.arguments[0] && source.originOf(value.arguments[0]) === of ? value : undefined;
  };
  const maker = promised(call.expression, 'child_process.exec');
  if (maker === undefined) return decline('the call is not exec or execSync of child_process');
  const twin = source
    .all(ts.isVariableDeclaration)
    .find(
      (one) =>
        source.lookUp(one.name.getText(), call) === one &&
        one.pos < call.pos &&
        promised(one.name, 'child_process.execFile'),
    );
  if (twin) return { name: twin.name.getText(), edits: [] };
  const execFile = style.builtIn(call, 'child_process', 'execFile');
  const promisify = style.builtIn(call, 'util', 'promisify');
  return {
    name: `${promisify.name}(${execFile.name})`,
    edits: [...execFile.edits, ...promisify.edits],
  };
}

/** `execFile` obeys a `shell` option too. */
function assertNoShellOption(source: Source, rest: readonly ts.Node[]): void {
  const [second] = rest;
  if (second === undefined) return;
  const value = source.valueOf(second);
  const declared = ts.isIdentifier(value) ? source.declarationOf(value) : value;
  if (declared && ts.isFunctionLike(declared)) return;
  if (rest.length === 1 && /^(cb|callback|done|next)$/.test(lastWord(second))) return;
  const plain = (field: ts.ObjectLiteralElement): boolean =>
    field.name !== undefined && !/shell|^\[/.test(field.name.getText());
  if (
    ts.isObjectLiteralExpression(value) &&
    value.properties.every(plain) &&
    !/\.shell\b/.test(source.text)
  )
    return;
  decline('its options may name a shell');
}

/** The words that a POSIX shell would make of the command, if each hole held a plain value. */
function splitWords(parts: readonly Part[]): Part[][] {
  const words: Part[][] = [];
  let word: Part[] | undefined;
  let quote: string | undefined;
  const endWord = (): void => {
    if (word) words.push(merged(word));
    word = undefined;
  };
  for (const [at, part] of parts.entries()) {
    if (typeof part !== 'string') {
      const text = `\`${part.getText().slice(0, 40)}\``;
      const next = parts[at + 1] ?? ' ';
      const stuck = word !== undefined || (typeof next === 'string' && !next.startsWith(' '));
      const single =
        quote !== undefined ||
        ONE_WORD.test(lastWord(part)) ||
        (stuck &&
          isPlainRead(part) &&
          word?.some((one) => typeof one === 'string' && /[/=:@]/.test(one)));
      if (
        words.length > 0 &&
        (!single || (quote === undefined && MANY_WORDS.test(lastWord(part))))
      ) {
        decline(`${text} may hold several arguments`);
      }
      (word ??= []).push(part);
      continue;
    }
    for (const character of part) {
      const special =
        quote === undefined ? /[|&;<>()$`\\*?[\]{}~#!%^\r\n]/ : quote === '"' ? /[$`\\%]/ : /\0/;
      if (special.test(character))
        decline(`the command uses the shell's ${JSON.stringify(character)}`);
      if (character === quote) quote = undefined;
      else if (quote === undefined && /["']/.test(character))
        [quote, word] = [character, word ?? []];
      else if (quote === undefined && /[ \t]/.test(character)) endWord();
      else (word ??= []).push(character);
    }
  }
  if (quote !== undefined) decline('the command leaves a quote open');
  endWord();
  return words;
}
