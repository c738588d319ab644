import { ts } from 'ts-morph';
import { bare, type Source } from '../program/source-file.js';
import type { Call } from '../program/syntax.js';
import { assertShellUnwatched } from './child-process.js';
import { argumentGuard, vetCommand, type Check, type Command } from './shell-arguments.js';
import { splitCommands, type Word } from './shell-words.js';
import {
  Declined,
  callAround,
  decline,
  insert,
  isRepeatable,
  lastWord,
  quoted,
  replace,
} from './site.js';
import type { Repair, Site } from './site.js';
import { Style, type Binding } from './style.js';
import { builderOf, holesOf, partsOf } from './text-parts.js';

/** What a shell reads as syntax, by the quote that a value stands in. */
const SYNTAX: Readonly<Record<string, [name: string, pattern: RegExp]>> = {
  '': ['hasShellSyntax', /[\s"'`$\\;&|<>(){}[\]*?]|^[~#]/],
  '"': ['breaksDoubleQuotes', /["`$]|\\$/],
  "'": ['breaksSingleQuotes', /'/],
};

/** `exec` of a string becomes `execFile`. A command that needs its shell gets only plain values. */
export function fixShellCommand(site: Site): Repair {
  const { source, node } = site;
  const call = callAround(node);
  const [argument, ...rest] = call.arguments ?? [];
  if (!argument || bare(argument) !== bare(node)) decline('the input is not in the command');
  const callee = shellFreeTwin(source, new Style(source), call);
  assertNoShellOption(source, rest);
  try {
    return withoutShell(site, call, argument, callee);
  } catch (error) {
    const isOneText = !ts.isConditionalExpression(source.valueOf(node));
    if (error instanceof Declined && isOneText) return withPlainValues(site);
    throw error;
  }
}

function withoutShell(site: Site, call: Call, argument: ts.Node, callee: Binding): Repair {
  const style = new Style(site.source);
  assertShellUnwatched(site, call);
  const { built, constant } = builderOf(site.source, argument);
  if (constant?.type) decline('the command has a declared type');
  const choices = choicesOf(built).map((one) => {
    const [words = []] = splitCommands(partsOf(one), false);
    return { one, ...vetCommand(site, words) };
  });
  const [file = '', other] = new Set(choices.map((choice) => choice.file));
  if (other !== undefined) decline('the program is not fixed text');
  const head = `${style.string(file)}, `;
  const isInPlace = constant === undefined && choices.length === 1;
  const edits = choices.map(({ one, words }) =>
    replace(isInPlace ? argument : one, (isInPlace ? head : '') + arrayOf(style, words)),
  );
  const guard = argumentGuard(
    site,
    built,
    choices.flatMap(({ checks }) => checks),
  );
  return {
    edits: [
      ...guard.edits,
      replace(call.expression, callee.name),
      ...(isInPlace ? [] : [insert(argument.getStart(), head)]),
      ...edits,
      ...callee.edits,
    ],
    summary: `Runs ${file} with an argument array and no shell${guard.refused && `, and refuses ${guard.refused}`}.${stillOpen(choices)}`,
  };
}

/** The texts that a condition chooses from. One guard reads the values of all, so they must be names. */
function choicesOf(built: ts.Node): ts.Node[] {
  if (!ts.isConditionalExpression(built)) return [built];
  const choices = [built.whenTrue, built.whenFalse].map(bare).flatMap(choicesOf);
  return holesOf(choices.flatMap(partsOf)).every(ts.isIdentifier)
    ? choices
    : decline('a condition chooses the command, and its values may exist only then');
}

function arrayOf(style: Style, words: readonly Word[]): string {
  // A shell makes no argument of an unquoted value that is empty.
  const mayVanish = words.filter(({ parts }) => holesOf(parts).length === parts.length);
  const drops = mayVanish.some(({ isQuoted }) => !isQuoted);
  if (drops && mayVanish.some(({ isQuoted }) => isQuoted)) {
    decline('an empty value would be an argument in one place, and none in another');
  }
  return `[${words.map(({ parts }) => style.text(parts)).join(', ')}]${drops ? '.filter(Boolean)' : ''}`;
}

/** It refuses only what the shell would read as syntax, and so not pass on as it was written. */
function withPlainValues(site: Site): Repair {
  const { source, node } = site;
  const built = source.valueOf(node);
  const commands = splitCommands(partsOf(built), true).map((words) => {
    const isFixed = holesOf(words.flatMap(({ parts }) => parts)).length === 0;
    return vetCommand(site, words, isFixed ? /^(cd|echo|mkdir|[gm]?awk|sed)$/ : /^(echo|mkdir)$/);
  });
  const values = commands
    .flatMap(({ words }) => words.flatMap(({ quotes }) => [...quotes]))
    .filter(([hole]) =>
      site.originsOf(hole).some(({ kind }) => kind !== 'text' && kind !== 'scalar'),
    );
  const plain = values.map(([hole, quote = '']): Check => {
    // Outside quotes, it would refuse the `?` of an address and the backslashes of a path on Windows.
    const isComposed =
      /^ur[il]$/.test(lastWord(hole)) || site.originsOf(hole).some(({ behind }) => behind);
    if (!isRepeatable(site, hole) || (quote === '' && isComposed))
      decline(`the command needs its shell, and ${quoted(hole)} is no plain value`);
    const [name = '', pattern] = SYNTAX[quote] ?? [];
    return {
      name,
      write: (free) =>
        `function ${free}(value«: unknown»)«: boolean» {\n  return ${String(pattern)}.test(String(value));\n}`,
      values: [hole.getText()],
      fault: 'hold shell syntax',
      refused: 'a value with shell syntax',
    };
  });
  if (plain.length === 0) decline('the input is not in the command');
  const { edits, refused } = argumentGuard(site, built, [
    ...plain,
    ...commands.flatMap(({ checks }) => checks),
  ]);
  return {
    edits,
    summary: `Keeps the shell, which the code needs, and refuses ${refused}.${stillOpen(commands)}`,
  };
}

function stillOpen(commands: readonly Command[]): string {
  const open = commands.find(({ isOpen }) => isOpen);
  return open
    ? ` The input still chooses which path ${open.file} is given: limit that yourself.`
    : '';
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
