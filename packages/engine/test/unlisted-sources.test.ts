import { expect, it } from 'vitest';
import { app, repository, route, states } from './git-project.js';

const RUN = `const { exec } = require('child_process');
function run(name) { exec('ls ' + name); }
exports.start = function start(text) { run(text); };
`;
const IMPORT = "const { start } = require('./run');";
/** Each operand is a step of the search for further inputs. */
const IDLE = Array.from({ length: 700 }, (_, at) => `start(''${` + String(n${at})`.repeat(20)});`);
const BUSY = app(IMPORT, route('/a', 'start(req.query.a);'), ...IDLE);

it('counts a sink whose inputs cannot be listed as new when the change may add one', async () => {
  const other = (body: string) => app(IMPORT, route('/b', body));
  const repo = repository({
    'package.json': '{"private":true}',
    'run.js': RUN,
    'busy.js': BUSY,
    'other.js': other('res.end();'),
  });
  repo.write('other.js', other('res.json(1);'));
  const unrelated = await repo.scan({ base: 'main' });
  expect(unrelated.report.findings.map(({ sources }) => sources)).toEqual([undefined]);
  expect(states(unrelated)).toEqual(['unchanged run.js:2']);

  repo.write('other.js', other('start(req.query.b);'));
  const called = await repo.scan({ base: 'main' });
  expect(states(called)).toEqual(['new run.js:2']);
  expect(called.report.run.notices.join()).toContain('More paths reach run.js:2');
});
