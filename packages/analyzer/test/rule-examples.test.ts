import { expect, test } from 'vitest';
import { RULES } from '../src/index.js';
import { analyzeProject } from './project.js';

const examples = RULES.flatMap(({ id, language = 'javascript', example, alsoFor = {} }) => [
  { id, language, example },
  ...Object.entries(alsoFor).map(([language, { example }]) => ({ id, language, example })),
]);

// The engine's tests run those that are a change.
test.each(examples.filter(({ example }) => example.before === undefined))(
  '$id in $language reports its buggy example and not the fixed one',
  async ({ id, example }) => {
    const { file = 'index.js', access, buggy, fixed } = example;
    const manifest = JSON.stringify({ name: 'example', version: '1.0.0', main: file });
    const scan = async (text: string): Promise<string[]> => {
      const files = { 'package.json': manifest, [file]: text };
      const { claims } = await analyzeProject(files, { rules: { [id]: true }, access });
      return claims.map(({ ruleId }) => ruleId);
    };
    expect(await scan(buggy)).toContain(id);
    expect(await scan(fixed)).not.toContain(id);
  },
);
