const RUNNERS =
  'jest|vitest|playwright|cypress|karma|wdio|nightwatch|protractor|ava|web-test-runner';
const BUILDERS =
  'webpack|rspack|rollup|rolldown|vite|esbuild|tsup|tsdown|babel|postcss|tailwind|eslint|prettier';
const CONFIG = new RegExp(
  [
    String.raw`(?:\.storybook|\.?grunt|gulp|(?:grunt|gulp)[-_]tasks|gulpfile\.\w+)/`,
    String.raw`(?:${RUNNERS}|${BUILDERS})[\w.-]*\.(?:conf|config|setup|workspace)\b[^/]*$`,
    String.raw`(?:gruntfile|gulpfile|jakefile|herebyfile|brocfile|webpack\.(?:dev|prod|common))[\w.-]*$`,
    String.raw`(?:setup-?tests?|tests?-?setup|run[-_]?tests|noxfile|\.(?:mocha|eslint|babel)rc)\.\w+$`,
  ]
    .map((name) => `(?:^|/)${name}`)
    .join('|'),
  'i',
);
const HELPER = /(?:^|\/)(?:build|scripts|tasks|tools)\//;

type Targets = ReadonlyMap<string, ReadonlyMap<string, string>>;

/**
 * The configs of builds and test runners, and the helpers that only they import. They are analysed,
 * but what they import is no part of the product for that.
 */
export function toolingAmong(targets: Targets): Set<string> {
  const tooling = new Set([...targets.keys()].filter((path) => CONFIG.test(path)));
  const importsOf = (path: string): string[] => [...(targets.get(path)?.values() ?? [])];
  // Iterating a Set also visits what is added on the way.
  for (const path of tooling) {
    for (const next of importsOf(path)) if (HELPER.test(next)) tooling.add(next);
  }
  const product = new Set([...targets.keys()].filter((path) => !tooling.has(path)));
  for (const path of product) {
    for (const next of importsOf(path))
      if (!CONFIG.test(next) && tooling.delete(next)) product.add(next);
  }
  return tooling;
}
