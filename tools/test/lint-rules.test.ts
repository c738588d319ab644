import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { ESLint } from 'eslint';
import tseslint from 'typescript-eslint';
import { describe, expect, it } from 'vitest';
import { root } from '../workspace.mjs';

// These rules need no types, and loading a program for each package is slow.
const eslint = new ESLint({ cwd: root, overrideConfig: tseslint.configs.disableTypeChecked });

async function brokenRules(file: string, code: string) {
  const results = await eslint.lintText(code, { filePath: join(root, file) });
  return results.flatMap(({ messages }) =>
    messages.map(({ ruleId, message }) => ruleId ?? message),
  );
}

describe('package boundaries', () => {
  it.each([
    ['chunker', '@bug-hunter/core-state'],
    ['sources', '@bug-hunter/chunker'],
    ['reporters', '@bug-hunter/code-index'],
    ['reporters', '@bug-hunter/code-index/internal'],
    ['code-index', '@bug-hunter/analyzer'],
    ['analyzer', '@bug-hunter/core-state'],
    ['chunker', '@bug-hunter/engine'],
    ['chunker', '../../contracts/src/index.js'],
  ])('%s may not import %s', async (name, target) => {
    expect(await brokenRules(`packages/${name}/src/index.ts`, `import '${target}';`)).toEqual([
      '@nx/enforce-module-boundaries',
    ]);
  });

  it.each([
    ['chunker', '@bug-hunter/contracts'],
    ['analyzer', '@bug-hunter/code-index/internal'],
    ['engine', '@bug-hunter/analyzer'],
  ])('%s may import %s', async (name, target) => {
    expect(await brokenRules(`packages/${name}/src/index.ts`, `import '${target}';`)).toEqual([]);
  });

  it('makes the eslint command fail outside Nx too', () => {
    const file = 'packages/chunker/test/banned.test.ts';
    const { status, stdout } = spawnSync(
      process.execPath,
      ['node_modules/eslint/bin/eslint.js', '--stdin', '--stdin-filename', file],
      {
        cwd: root,
        env: { ...process.env, NX_TASK_TARGET_PROJECT: undefined },
        input: `import '@bug-hunter/core-state';`,
        encoding: 'utf8',
      },
    );
    expect(stdout).toContain('layer:standalone');
    expect(status).toBe(1);
  });
});

describe('source rules', () => {
  it.each([
    ['console.log(1);', 'no-console'],
    ['process.stderr.write("x");', 'no-restricted-properties'],
    ['process.exit(1);', 'no-restricted-properties'],
    ['export const home = process.env.HOME;', 'no-restricted-properties'],
    ['export const { env } = process;', 'no-restricted-properties'],
    ['export { env } from "node:process";', 'no-restricted-imports'],
  ])('only an app may write %s', async (code, rule) => {
    expect(await brokenRules('packages/chunker/src/index.ts', code)).toEqual([rule]);
    expect(await brokenRules('apps/cli/src/main.ts', code)).toEqual([]);
  });

  it('asks for return types in source, not in tests', async () => {
    const code = 'function one() { return 1; }\none();';
    expect(await brokenRules('packages/chunker/src/index.ts', code)).toEqual([
      '@typescript-eslint/explicit-function-return-type',
    ]);
    expect(await brokenRules('packages/chunker/test/one.test.ts', code)).toEqual([]);
  });
});
