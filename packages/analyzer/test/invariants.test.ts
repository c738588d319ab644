import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Patterns } from '../src/regex/patterns.js';
import { analyzeProject } from './project.js';

const name = fc.constantFrom('a', 'b', 'c');
const value = fc.oneof(
  fc.constantFrom('req.query.x', "'fixed'"),
  name,
  fc.tuple(name, name).map(([left, right]) => `${left} + ${right}`),
  name.map((inner) => `pass(${inner})`),
  name.map((inner) => `({ field: ${inner} }).field`),
  name.map((inner) => `(() => ${inner})()`),
  fc.tuple(name, name).map(([left, right]) => `coin() ? ${left} : ${right}`),
);

const { block } = fc.letrec((tie) => ({
  block: fc.array(tie('statement'), { minLength: 1, maxLength: 4 }).map((all) => all.join('\n')),
  statement: fc.oneof(
    { maxDepth: 3 },
    fc.tuple(name, value).map(([target, source]) => `${target} = ${source};`),
    fc.tuple(name, value).map(([target, source]) => `${target} = ${source};`),
    name.map((used) => `exec('ls ' + ${used}, LINE);`),
    fc.constant('if (coin()) return;'),
    fc.tuple(tie('block'), tie('block')).map(([a, b]) => `if (coin()) {\n${a}\n} else {\n${b}\n}`),
    tie('block').map((body) => `while (coin()) {\n${body}\n}`),
    fc
      .tuple(tie('block'), fc.constantFrom('break', 'continue'), tie('block'))
      .map(([a, jump, b]) => `while (coin()) {\n${a}\nif (coin()) ${jump};\n${b}\n}`),
    fc
      .tuple(tie('block'), tie('block'))
      .map(([a, b]) => `switch (+coin()) {\ncase 1:\n${a}\ndefault:\n${b}\n}`),
  ),
}));

function program(body) {
  const text = `const { exec } = require('child_process');
const pass = (text) => text;
module.exports = (req, res) => {
let a = '', b = '', c = '';
${body}
};`;
  return text
    .split('\n')
    .map((line, at) => line.replace('LINE', `${at + 1}`))
    .join('\n');
}

/** The lines at which input reaches the shell when the program runs with these coin flips. */
function run(text, flips) {
  const reached = [];
  const module = { exports: (_request, _response) => {} };
  const exec = (command, line) => command.includes('INPUT') && reached.push(line);
  const left = [...flips];
  new Function('module', 'require', 'coin', text)(
    module,
    () => ({ exec }),
    () => left.pop() ?? false,
  );
  module.exports({ query: { x: 'INPUT' } }, {});
  return reached;
}

test('every flow that a run of the program shows is reported', async () => {
  let flows = 0;
  const runs = fc.array(fc.array(fc.boolean(), { minLength: 10, maxLength: 10 }), {
    minLength: 30,
  });
  await fc.assert(
    fc.asyncProperty(block, runs, async (body, allFlips) => {
      const text = program(`a = req.query.x;\n${body}`);
      const { claims } = await analyzeProject({ 'app.js': text });
      const reached = new Set(allFlips.flatMap((flips) => run(text, flips)));
      flows += reached.size;
      expect(claims.map(({ lines }) => Number(lines))).toEqual(
        expect.arrayContaining([...reached]),
      );
    }),
    { seed: 7, numRuns: 60 },
  );
  expect(flows).toBeGreaterThan(20);
});

test('a program that reads no input has no flow', async () => {
  await fc.assert(
    fc.asyncProperty(block, async (body) => {
      const text = program(body.replaceAll('req.query.x', "'fixed'"));
      const { claims } = await analyzeProject({ 'app.js': text });
      expect(claims.filter(({ ruleId }) => ruleId === 'command-injection')).toEqual([]);
    }),
    { seed: 7, numRuns: 20 },
  );
});

test('a flow whose sink is out of scope is reported at its last step in scope', async () => {
  const files = {
    'route.js': `const store = require('./store');\nmodule.exports = (req, res) => store.open(req.query.name);`,
    'store.js': `exports.open = (name) => require('fs').readFileSync('data/' + name);`,
  };
  const { claims } = await analyzeProject(files, { scope: (path) => path === 'route.js' });
  expect(claims.map(({ file, lines }) => `${file}:${lines}`)).toEqual(['route.js:2']);
});

test('a pattern that never finishes on a sample does not stop the analysis', async () => {
  const pattern = `/${'(?:|)'.repeat(60)}x/g`;
  const text = `module.exports = (req, res) => eval(req.query.code.replace(${pattern}, ''));`;
  const { claims } = await analyzeProject({ 'app.js': text });
  expect(claims.map(({ ruleId }) => ruleId)).toContain('code-injection');
});

test('a replacement on a sample gives what the engine gives', () => {
  const piece = fc.constantFrom(
    ...String.raw`a b . \. [^a] \w ^ $ \b (a|b) (a*) (?:ab)? a+? b{2} .* (?=a) (?!b) (?<=a) (.)\1 |`.split(
      ' ',
    ),
  );
  const source = fc.array(piece, { minLength: 1, maxLength: 4 }).map((all) => all.join(''));
  const text = fc.string({ unit: fc.constantFrom('a', 'b', 'A', '.'), maxLength: 6 });
  fc.assert(
    fc.property(source, fc.constantFrom('', 'g', 'gi'), text, (source, flags, text) => {
      const expected = text.replace(new RegExp(source, flags), '<$&$1>');
      expect(new Patterns().replace([text], { source, flags }, '<$&$1>')).toEqual([expected]);
    }),
    { seed: 7, numRuns: 1000 },
  );
});
