import { ts } from 'ts-morph';
import type { Edit } from '../edits.js';
import { bare, type Source } from '../program/source-file.js';
import { assertShellUnwatched } from './child-process.js';
import { guard } from './guard.js';
import { leavesFolder, pathArguments } from './path-arguments.js';
import {
  callAround,
  decline,
  insert,
  isPlainRead,
  isRepeatable,
  lastWord,
  quoted,
  replace,
} from './site.js';
import type { Repair, Site } from './site.js';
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
    'if|for|while|until|case|alias|read|unset|trap|history|jobs|hash|builtin|getopts|let',
    'nodejs|tsx|ts-node|Rscript|tclsh|expect|pip[\\d.]*|gem|go|cargo|gdb|vim?|ed|busybox|parallel',
    'chroot|flock|[sl]trace|setsid|stdbuf|ionice|taskset|nsenter|runuser|pkexec|sshpass|podman|tmux|screen|at|wsl',
    'mysql|mariadb|psql|sqlite3|mongo(sh)?|redis-cli',
  ].join('|')})(\\.exe)?$`,
  'i',
);
/** The first argument of these says what they do. */
const HAS_SUBCOMMANDS =
  /^(git|hg|svn|tar|7z|openssl|systemctl|service|apt(-get)?|aws|gcloud|gh|ip)$/;
const RUNS_ITS_VALUE =
  /^(-([ceI]|TT)$|--?[\w-]*(exec|eval|command|pack|config|program|action|rsh|pager|editor))/;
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
  assertShellUnwatched(site, call);
  const { built, constant } = builderOf(source, argument);
  if (constant?.type) decline('the command has a declared type');
  const [program, ...words] = splitWords(partsOf(built));
  const [file] = program?.parts ?? [];
  if (program?.parts.length !== 1 || typeof file !== 'string')
    decline('the program is not fixed text');
  if (
    file.includes('=') ||
    /node_modules/.test(file) ||
    NEEDS_SHELL.test(file.split('/').at(-1) ?? '')
  ) {
    decline(`\`${file}\` needs a shell, or runs what its arguments say`);
  }

  if (
    HAS_SUBCOMMANDS.test(file.split('/').at(-1) ?? '') &&
    typeof words[0]?.parts[0] === 'object'
  ) {
    decline(`the input chooses what \`${file}\` does`);
  }
  const suspects = words.filter((word, at) => mayBeOption(site, word, words.slice(0, at)));
  // A shell makes no argument of an unquoted value that is empty.
  const mayVanish = words.filter(({ parts }) => holesOf(parts).length === parts.length);
  const drops = mayVanish.some(({ isQuoted }) => !isQuoted);
  if (drops && mayVanish.some(({ isQuoted }) => isQuoted)) {
    decline('an empty value would be an argument in one place, and none in another');
  }

  const array = `[${words.map(({ parts }) => style.text(parts)).join(', ')}]${drops ? '.filter(Boolean)' : ''}`;
  const head = style.string(file);
  const edits = constant
    ? [replace(built, array), insert(argument.getStart(), `${head}, `)]
    : [replace(argument, `${head}, ${array}`)];
  const paths = pathArguments(
    site,
    file.split('/').at(-1) ?? '',
    words.map(({ parts }) => parts),
  );
  const refused = [
    ...(suspects.length > 0 ? ['a value that would be an option'] : []),
    ...(paths.tails.length > 0 ? ['a path that leaves its folder'] : []),
  ].join(' or ');
  const left = paths.isOpen
    ? ` The input still chooses which path ${file} is given: limit that yourself.`
    : '';
  return {
    edits: [
      ...argumentGuard(site, style, built, suspects, paths.tails),
      replace(call.expression, callee.name),
      ...edits,
      ...callee.edits,
    ],
    summary: `Runs ${file} with an argument array and no shell${refused && `, and refuses ${refused}`}.${left}`,
  };
}

/** Declines a word whose values would not mean the same as an argument of their own. */
function mayBeOption(site: Site, { parts, isQuoted }: Word, earlier: readonly Word[]): boolean {
  const [first] = parts;
  const holes = holesOf(parts);
  if (holes.length === 0) return false;
  for (const hole of holes)
    assertRaw(site, hole, isQuoted ? /["'$`\\]/ : /[^\p{L}\p{N}_./:=@,+-]/u);
  if (
    [earlier.at(-1)?.parts[0], first].some(
      (flag) => typeof flag === 'string' && RUNS_ITS_VALUE.test(flag),
    )
  ) {
    decline('the input is the value of an option that may run it');
  }
  if (typeof first === 'string') return /^--?$/.test(first) && decline('the input names an option');
  const origins = holes.flatMap((hole) => site.originsOf(hole));
  if (
    earlier.some((word) => word.parts[0] === '--') ||
    origins.every(({ kind }) => kind !== 'input')
  )
    return false;
  if (origins.some(({ text, behind }) => !behind && text?.startsWith('-'))) {
    decline(`${quoted(holes[0] ?? site.node)} may be an option on purpose`);
  }
  if (!holes.every((hole) => isRepeatable(site, hole)))
    decline('a value is made by a call that may do more');
  return true;
}

/** Refuses a word that would be an option, and a path that leaves its folder. */
function argumentGuard(
  site: Site,
  style: Style,
  at: ts.Node,
  words: readonly Word[],
  tails: readonly Part[][],
): Edit[] {
  const code = ({ parts }: Word): string =>
    parts.length === 1
      ? holesOf(parts)
          .map((hole) => hole.getText())
          .join()
      : style.text(parts);
  const checks = [
    { name: 'isOption', write: isOption, values: words.map(code), fault: 'be an option' },
    {
      name: 'leavesFolder',
      write: leavesFolder,
      values: tails.map((tail) => style.text(tail)),
      fault: 'leave its folder',
    },
  ]
    .filter(({ values }) => values.length > 0)
    .map((check) => ({ ...check, helper: style.helper(check.name, at, check.write) }));
  if (checks.length === 0) return [];
  const test = checks
    .flatMap(({ helper, values }) => values.map((value) => `${helper.name}(${value})`))
    .join(' || ');
  const message = `An argument may not ${checks.map(({ fault }) => fault).join(' or ')}`;
  return [...guard(site, { at, test, message }), ...checks.flatMap(({ helper }) => helper.edits)];
}

/** A negative number, and a dash before a space, are ordinary values. */
function isOption(name: string): string {
  return `function ${name}(value«: unknown»)«: boolean» {
  return /^-(?! |\\d+(\\.\\d+)?( |$))/.test(String(value));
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
    field.name !== undefined &&
    !/shell|^\[/.test(field.name.getText()) &&
    // Without a PATH, a shell looks for the program in folders of its own.
    (field.name.getText() !== 'env' || /process\.env\b(?!\.)|PATH/.test(field.getText()));
  if (
    ts.isObjectLiteralExpression(value) &&
    value.properties.every(plain) &&
    !/\.shell\b/.test(source.text)
  )
    return;
  decline('its options may name a shell, or rely on one');
}

interface Word {
  parts: Part[];
  /** Whether each of its values stands in quotes. */
  isQuoted: boolean;
}

/** The words that a POSIX shell would make of the command, if each hole held a plain value. */
function splitWords(parts: readonly Part[]): Word[] {
  const words: Word[] = [];
  let isQuoted = true;
  let word: Part[] | undefined;
  let quote: string | undefined;
  const endWord = (): void => {
    if (word) words.push({ parts: merged(word), isQuoted });
    [word, isQuoted] = [undefined, true];
  };
  for (const [at, part] of parts.entries()) {
    if (typeof part !== 'string') {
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
        decline(`${quoted(part)} may hold several arguments`);
      }
      isQuoted &&= quote !== undefined;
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
