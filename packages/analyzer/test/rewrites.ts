import ts from 'typescript';

// Changes that leave alone what a project does. Each keeps a mark on the line that it was written on.
// `pick` is a seeded choice among its argument's elements.

const SCRIPT = /\.[cm]?[jt]sx?$/;
/** Names that sound like a check or a cleaner, and some that do not. */
const NAMES = 'unquote checkout sanitize isSafe validate escape tidy allow verify step'.split(' ');

const times = (count, text) => Array.from({ length: count }, (_, at) => text(at));
const isGo = (files) => Object.keys(files).some((path) => path.endsWith('.go'));
const isPython = (files) => Object.keys(files).some((path) => path.endsWith('.py'));

function mapFiles(files, pattern, change) {
  return Object.fromEntries(
    Object.entries(files).map(([path, text]) => [
      path,
      pattern.test(path) ? change(text, path) : text,
    ]),
  );
}

/** Applies the `[start, end, text]` that `edit` gives for all the nodes of each script. */
function editScripts(files, edit) {
  return mapFiles(files, SCRIPT, (text, path) => {
    const nodes = [ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true)];
    for (const node of nodes) node.forEachChild((child) => void nodes.push(child));
    return edit(nodes)
      .sort((a, b) => b[0] - a[0])
      .reduce((all, [start, end, next]) => all.slice(0, start) + next + all.slice(end), text);
  });
}

/** Renames the functions that are only ever called, and only in their own file. */
function rename(files, pick) {
  const everything = Object.values(files);
  const isLocal = (name) =>
    everything.filter((text) => new RegExp(`\\b${name}\\b`).test(text)).length === 1;
  const isCalled = (node) => ts.isCallExpression(node.parent) && node.parent.expression === node;
  const isDeclared = ({ parent }) =>
    ts.isFunctionDeclaration(parent) ||
    (ts.isVariableDeclaration(parent) && ts.isFunctionLike(parent.initializer));
  const scripts = editScripts(files, (nodes) => {
    const names = nodes.filter((node) => ts.isIdentifier(node));
    return names.filter(isDeclared).flatMap((declared, at) => {
      const uses = names.filter(({ text }) => text === declared.text);
      const isExported = ts.getCombinedModifierFlags(declared.parent) & ts.ModifierFlags.Export;
      const isPlain = uses.length > 1 && uses.every((use) => use === declared || isCalled(use));
      if (isExported || !isPlain || !isLocal(declared.text)) return [];
      const name = `${pick(NAMES)}_${at}`;
      return uses.map((use) => [use.getStart(), use.end, name]);
    });
  });
  return mapFiles(scripts, /\.(?:py|go)$/, (text) =>
    [...text.matchAll(/(?<!^@.*\n)^(?:def|func) (\w+)\(/gm)].reduce((all, [, name], at) => {
      const calls = new RegExp(`(?<![.\\w])${name}\\(`, 'g');
      const count = all.match(calls).length;
      const isPlain = count > 1 && count === all.match(new RegExp(`\\b${name}\\b`, 'g')).length;
      return isPlain && isLocal(name) ? all.replace(calls, `${pick(NAMES)}_${at}(`) : all;
    }, text),
  );
}

/** Adds idle statements to functions, and a package of idle functions. */
function pad(files, pick) {
  const idle = () => times(pick([0, 0, 1, 3, 150]), (at) => `idle${at} = ${at} * 2;`);
  const scripts = editScripts(files, (nodes) =>
    nodes
      .filter((node) => ts.isBlock(node) && ts.isFunctionLike(node.parent))
      .flatMap((body) =>
        body.statements.filter((one) => !ts.isStringLiteral(one.expression ?? one)),
      )
      .map((one) => [
        one.getStart(),
        one.getStart(),
        `{${idle()
          .map((at) => `const ${at}`)
          .join('')}}`,
      ]),
  );
  const padded = mapFiles(scripts, /\.go$/, (text) =>
    text.replace(
      /^func .*\{$/gm,
      (head) =>
        `${head} {${idle()
          .map((at) => `var ${at}`)
          .join('')}};`,
    ),
  );
  return {
    ...mapFiles(padded, /\.py$/, (text) =>
      text.replace(
        /^( *)(?:async )?def .*:\n(?=\1 {4}\S)/gm,
        (head, indent) => `${head}${indent}    ${idle().join('')}pass\n`,
      ),
    ),
    'idle/package.json': '{ "name": "idle", "main": "index.js" }',
    'idle/index.js': times(200, (at) => `exports.f${at} = (a, b) => a * ${at} + b.x;`).join('\n'),
  };
}

function moveTo(files, folder) {
  return Object.fromEntries(Object.entries(files).map(([at, text]) => [`${folder}/${at}`, text]));
}

function move(files, pick) {
  return moveTo(files, pick(['src/client', 'admin', 'libs/site', 'packages/www']));
}

/** Turns arrow functions into plain ones, and swaps the quotes of strings. */
function restyle(files) {
  const scripts = editScripts(files, (nodes) =>
    nodes.flatMap((node) => {
      if (ts.isStringLiteral(node) && /^'[^"\\]*'$/.test(node.getText()))
        return [[node.getStart(), node.end, `"${node.text}"`]];
      if (!ts.isArrowFunction(node) || /\b(?:this|arguments|super)\b/.test(node.getText()))
        return [];
      const { body, modifiers, equalsGreaterThanToken: arrow } = node;
      const start = modifiers?.end ?? node.getStart();
      const isBare = !/[(<]/.test(node.getSourceFile().text.slice(start, node.parameters.pos));
      const isBlock = ts.isBlock(body);
      return [
        [start, start, isBare ? ' function (' : ' function '],
        [arrow.getStart(), arrow.end, `${isBare ? ')' : ''}${isBlock ? '' : '{ return ('}`],
        ...(isBlock ? [] : [[body.end, body.end, '); }']]),
      ];
    }),
  );
  return mapFiles(scripts, /\.py$/, (text) =>
    text.replace(/^[^"#\n]*$/gm, (line) =>
      line.replace(/'([\w /.-]*)'(?=[,)\]]|$)/g, (all, inner) =>
        line.split("'").length === 3 ? `"${inner}"` : all,
      ),
    ),
  );
}

/** Adds a long table of harmless routes behind one wrapper. */
function addRoutes(files) {
  const python = `from flask import Flask, request
idle = Flask('idle')
${times(30, (at) => `@idle.get('/idle/${at}')\ndef idle${at}():\n    return {'n': len(request.args['n'])}`).join('\n')}`;
  const script = `const idle = require('express')();
const guarded = (handler) => (a, b, next) => Promise.resolve(handler(a, b)).catch(next);
const table = [${times(30, (at) => `['/idle/${at}', (a, b) => b.json(a.query.n)]`).join()}];
for (const [path, handler] of table) idle.get(path, guarded(handler));`;
  const go = `package main
import "net/http"
func main() {
${times(30, (at) => `http.HandleFunc("/idle/${at}", func(w http.ResponseWriter, r *http.Request) { w.WriteHeader(len(r.FormValue("n"))) })`).join('\n')}
}`;
  if (isGo(files)) return { ...files, 'more/go.mod': 'module more\n', 'more/main.go': go };
  return {
    ...files,
    'more/package.json': '{ "private": true }',
    ...(isPython(files) ? { 'more/idle_routes.py': python } : { 'more/routes.js': script }),
  };
}

/** Adds, to the same package, classes with a harmless method for each one that the project calls. */
function addNamesakes(files, pick) {
  const called = Object.values(files)
    .join('\n')
    .matchAll(/\.([a-z]\w*)\(/g);
  const names = [...new Set([...called].map(([, name]) => name))].filter(
    (name) => name !== 'constructor',
  );
  const each = (text) => times(pick([1, 4]), text).join('\n');
  const python = each(
    (at) =>
      `class Idle${at}:\n    x = 1\n${names.map((name) => `    def ${name}(self, a):\n        return len(a)\n`).join('')}`,
  );
  const script = each(
    (at) =>
      `export class Idle${at} {${names.map((name) => `${name}(a) { return a.length; }`).join('\n')}}`,
  );
  if (isGo(files)) {
    const methods = new Set(
      Object.values(files)
        .join('\n')
        .match(/(?<=\.)[A-Za-z]\w*(?=\()/g),
    );
    const types = each(
      (at) =>
        `type Idle${at} struct{}\n${[...methods].map((name) => `func (Idle${at}) ${name}(a string) int { return len(a) }`).join('\n')}`,
    );
    return { ...files, 'idle/names.go': `package idle\n${types}` };
  }
  return {
    ...files,
    ...(isPython(files) ? { 'idle_names.py': python } : { 'idle-names.js': script }),
  };
}

export const REWRITES = { rename, restyle, addNamesakes, pad, addRoutes, move };

export function copies(files, count) {
  return Object.assign({}, ...times(count, (at) => moveTo(files, `copy${at}`)));
}
