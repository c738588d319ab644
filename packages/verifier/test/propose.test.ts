import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { proposePlan } from '../src/index.js';
import { project, runChecks } from './project.js';

const PROJECTS = [
  {
    probe: ['npm', '--version'],
    files: {
      'package.json': '{"scripts":{"test":"node --test"}}',
      '.npmrc': 'update-notifier=false',
    },
    file: 'a.test.js',
    test: 'require("node:test")("sum", () => require("node:assert").equal(1 + 1, SUM));',
  },
  {
    probe: ['python3', '-m', 'pytest', '--version'],
    files: {},
    file: 'test_a.py',
    test: 'def test_sum():\n    assert 1 + 1 == SUM\n',
  },
  {
    probe: ['go', 'version'],
    files: { 'go.mod': 'module a\n', 'a.go': 'package a\n' },
    file: 'a_test.go',
    test: 'package a\nimport "testing"\nfunc TestSum(t *testing.T) { if 1+1 != SUM { t.Fail() } }\n',
  },
  {
    probe: ['go', 'version'],
    files: {
      'go.work': 'go 1.21\n\nuse (\n\t./a // the server\n\t./b\n)\n',
      ...{ 'a/go.mod': 'module a\n', 'a/a.go': 'package a\n' },
      ...{ 'b/go.mod': 'module b\n', 'b/b.go': 'package b\n' },
    },
    file: 'b/b_test.go',
    test: 'package b\nimport "testing"\nfunc TestSum(t *testing.T) { if 1+1 != SUM { t.Fail() } }\n',
  },
  {
    probe: ['cargo', '--version'],
    files: { 'Cargo.toml': '[package]\nname = "a"\nversion = "0.1.0"\n' },
    file: 'src/lib.rs',
    test: '#[test]\nfn sum() { assert_eq!(1 + 1, SUM); }\n',
  },
];

// With a cold cache, Go first compiles its standard library.
const SLOW = { timeout: 600_000 };

it.for(PROJECTS)('a proposed plan runs the tests of $file', SLOW, async (sample, { skip }) => {
  const [program = '', ...args] = sample.probe;
  const env = { PATH: process.env['PATH'], HOME: process.env['HOME'] };
  skip(spawnSync(program, args, { env }).status !== 0, `${sample.probe.join(' ')} fails here`);
  const root = project({ ...sample.files, [sample.file]: sample.test.replace('SUM', '2') });
  const checks = proposePlan(root).checks.filter(({ required }) => required);
  const green = await runChecks(checks, { root });
  expect(green.ok, JSON.stringify(green.checks)).toBe(true);
  writeFileSync(join(root, sample.file), sample.test.replace('SUM', '33'));
  const red = await runChecks(checks, { root });
  expect(red.failures).toEqual([expect.stringMatching(/-test: FAIL/)]);
});

it('requires the type check and the tests, but not the build or lint', () => {
  const scripts = { lint: 'a', test: 'b', 'type-check': 'c', build: 'd', deploy: 'e' };
  const root = project({ 'package.json': JSON.stringify({ packageManager: 'pnpm@9', scripts }) });
  expect(proposePlan(root).checks.map((c) => [c.command.join(' '), c.required])).toEqual([
    ['pnpm run build', false],
    ['pnpm run type-check', true],
    ['pnpm run test', true],
    ['pnpm run lint', false],
  ]);
});

it("does not take npm's placeholder for a test", () => {
  const scripts = { test: 'echo "Error: no test specified" && exit 1' };
  const root = project({ 'package.json': JSON.stringify({ scripts }) });
  expect(() => proposePlan(root)).toThrow('no check to propose');
});
