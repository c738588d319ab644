import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { modelSchema } from '../src/index.js';
import { LIBRARY_MODELS } from '../src/models/index.js';
import { parseFlow, parseSelector, selectArguments } from '../src/models/selector.js';
import { analyzeProject } from './project.js';

describe('the manual', () => {
  const read = (page) => readFileSync(new URL(`../../../docs/${page}`, import.meta.url), 'utf8');
  const reference = read('library-models.md');
  const manual = read('extending.md');
  const block = (language) => new RegExp(`\`\`\`${language}\\r?\\n([^]*?)\`\`\``).exec(manual)[1];
  const files = { 'worker.mjs': block('js') };

  test('it names every field of a row, and every value that one can take', () => {
    const rows = modelSchema.options.map((row) => z.toJSONSchema(row, { io: 'input' }));
    const words = rows
      .flatMap(({ properties }) => Object.entries(properties))
      .flatMap(([name, field]) => [
        name,
        ...(field.const ? [field.const] : ((field.items ?? field).enum ?? [])),
      ]);
    expect(words).toContain('append-path');
    expect(words.filter((word) => !reference.includes(`\`${word}\``))).toEqual([]);
  });

  test('its rows turn the first call of its example, and no other, into a finding', async () => {
    const models = JSON.parse(block('json')).models.map((row) => modelSchema.parse(row));
    const { claims, hypotheses } = await analyzeProject(files, { models });
    expect(claims.map(({ ruleId, lines }) => `${lines} ${ruleId}`)).toEqual([
      '7 command-injection',
    ]);
    expect(hypotheses).toEqual([]);
    expect((await analyzeProject(files)).claims).toEqual([]);
  });
});

describe('built-in rows', () => {
  test('each fits the schema', () => {
    expect(
      Object.values(LIBRARY_MODELS)
        .flat()
        .filter((row) => !modelSchema.safeParse(row).success),
    ).toEqual([]);
  });
});

describe('selectors', () => {
  test('a selector is a root and its steps', () => {
    expect(parseSelector('[a|@b/c].{d, e}?(!1.f=g|h)(2..)<0>().i=')).toMatchObject({
      root: 'module',
      names: ['a', '@b/c'],
      steps: [
        { step: 'member', names: ['d', 'e'] },
        { step: 'condition', condition: { negated: true, field: 'f', values: ['g', 'h'] } },
        { step: 'argument', arguments: { first: 2, last: Infinity } },
        { step: 'parameter', arguments: { first: 0, last: 0 } },
        { step: 'result' },
        { step: 'member', names: ['i'] },
        { step: 'assigned' },
      ],
    });
  });

  test.each([
    ['1', 3, [1]],
    ['1', 1, []],
    ['1..', 3, [1, 2]],
    ['*', 2, [0, 1]],
    ['last', 3, [2]],
    ['last', 0, []],
  ])('(%s) among %i arguments picks %j', (text, count, picked) => {
    expect(selectArguments(parseSelector(`*(${text})`).steps[0].arguments, count)).toEqual(picked);
  });

  test.each([
    ['', '.'],
    ['[pg', '.[pg'],
    ['[pg]query', 'query'],
    ['[pg].query(1st)', '(1st)'],
    ['[pg].{a,b', '.{a,b'],
    ['#Pool.query<x>', '<x>'],
    ['fetch?(.shell)', '?(.shell)'],
  ])('the error for "%s" points at "%s"', (route, rest) => {
    expect(() => parseSelector(route)).toThrow(
      `cannot read the selector "${route}" from "${rest}" on`,
    );
  });
});

describe('flows', () => {
  test('a flow is two positions', () => {
    expect(parseFlow('this[path 1].a[] -> (last)<1>')).toEqual({
      from: { base: 'this', parameter: undefined, steps: ['[path 1]', '.a', '[]'] },
      to: { base: { first: -1, last: -1 }, parameter: 1, steps: [] },
    });
  });

  test.each([
    ['(0)', 'is not "from -> to"'],
    ['(0) ->', 'is not "from -> to"'],
    ['(0) -> (1) -> ()', 'is not "from -> to"'],
    ['self -> ()', 'cannot read the position "self"'],
    ['(0) -> ()[a]', 'cannot read the position "()[a]"'],
  ])('"%s" is refused', (flow, message) => {
    expect(() => parseFlow(flow)).toThrow(message);
  });

  test('the schema names each field that cannot be read', () => {
    const { error } = modelSchema.safeParse({ type: 'flow', route: '[a', flow: '(0)' });
    expect(error.issues.map(({ path }) => path)).toEqual([['route'], ['flow']]);
  });
});

test.each([
  [{ type: 'sink', kind: 'command', route: '[shell].run' }, '"[shell].run(0)"'],
  [{ type: 'sanitizer', route: '[shell].quote()' }, '"[shell].quote"'],
  [{ type: 'sink', kind: 'key', route: '[store].set(0)' }, '"command"'],
  [{ type: 'source', route: '[queue].next()', language: 'typescript' }, '"javascript"'],
])('a row that could never apply is refused with its cure', (row, cure) => {
  expect(modelSchema.safeParse(row).error?.issues[0].message).toContain(cure);
});
