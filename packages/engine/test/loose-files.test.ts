import { describe, expect, it } from 'vitest';
import { openRepository } from '../src/stages/open-repository.js';
import { BUG, CLEAN, Project, places } from './project.js';

const FILES = {
  'x.js': `const { run } = require('./lib');
require('../outside');
require('express')().get('/run', (req) => run(req.query.cmd));
`,
  'lib/index.js': "export { run } from './é.js';\n",
  'lib/é.ts': `import { exec } from 'node:child_process';
import '../x.js';
export const run = (command: string) => exec(command);
`,
  'other.js': BUG,
  'downloads/a.js': CLEAN,
  '../outside.js': CLEAN,
};
const NEEDED = ['lib/index.js', 'lib/é.ts', 'x.js'];

async function listed(project: Project, paths: string[], HOME?: string): Promise<string[]> {
  const { snapshot } = await openRepository({ ...project.options, paths, env: { HOME } });
  return snapshot.entries.map(({ path }) => path);
}

describe('paths in no project', () => {
  it('lists only a file and what it imports, follows flows there, and says so', async () => {
    const project = new Project(FILES);
    expect(await listed(project, ['x.js'])).toEqual(NEEDED);
    const result = await project.scan({ paths: ['x.js'] });
    expect(places(result)).toEqual(['x.js:3']);
    expect(result.report.run.notices.join()).toContain('in no project');
  });

  it('lists named folders, and not their siblings', async () => {
    const paths = await listed(new Project(FILES), ['downloads', 'lib']);
    expect(paths).toEqual(['downloads/a.js', ...NEEDED]);
  });

  it('takes a package.json for a project, except in the home folder', async () => {
    const project = new Project({ ...FILES, 'package.json': '{}' });
    expect(await listed(project, ['x.js'])).toContain('other.js');
    expect(await listed(project, ['x.js'], project.root)).not.toContain('other.js');
    expect(await listed(project, ['.'], project.root)).toContain('other.js');
  });
});
