import js from '@eslint/js';
import { createProjectGraphAsync } from '@nx/devkit';
import nx from '@nx/eslint-plugin';
import { defineConfig, globalIgnores } from 'eslint/config';
import tseslint from 'typescript-eslint';
import { depConstraints } from './tools/layers.mjs';

// Without a stored project graph the boundary rule passes everything. Nx tasks already have one.
if (!process.env.NX_TASK_TARGET_PROJECT) await createProjectGraphAsync();

const message = 'Libraries never print, exit or read the environment: take or return a value.';
const ambient = [
  'env',
  'argv',
  'stdin',
  'stdout',
  'stderr',
  'emitWarning',
  'exit',
  'exitCode',
  'abort',
];

export default defineConfig(
  globalIgnores([
    '**/dist/',
    '**/.dist-*/',
    '**/coverage/',
    '.nx/',
    '**/fixtures/',
    'evals/example-app/',
  ]),
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    plugins: { '@nx': /** @type {import('eslint').ESLint.Plugin} */ (/** @type {unknown} */ (nx)) },
    languageOptions: {
      globals: {
        ...Object.fromEntries(
          Object.getOwnPropertyNames(globalThis).map((name) => [name, 'readonly']),
        ),
      },
    },
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      '@typescript-eslint/no-unused-vars': [
        'error',
        { argsIgnorePattern: '^_', ignoreRestSiblings: true },
      ],
      '@nx/enforce-module-boundaries': [
        'error',
        {
          depConstraints,
          allowCircularSelfDependency: true,
          checkDynamicDependenciesExceptions: ['@bug-hunter/**'],
        },
      ],
    },
  },
  {
    files: ['{packages,apps}/*/src/**/*.ts'],
    languageOptions: {
      parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname },
    },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/await-thenable': 'error',
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': 'error',
    },
  },
  {
    files: ['packages/*/src/**'],
    // A package's own command.
    ignores: ['packages/*/src/main.ts'],
    rules: {
      'no-console': 'error',
      'no-restricted-properties': [
        'error',
        ...ambient.map((property) => ({ object: 'process', property, message })),
        ...['process', 'console'].map((property) => ({ object: 'globalThis', property, message })),
      ],
      'no-restricted-imports': [
        'error',
        ...['process', 'node:process'].map((name) => ({ name, importNames: ambient, message })),
        ...['console', 'node:console'].map((name) => ({ name, message })),
      ],
    },
  },
);
