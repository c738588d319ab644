import { readFileSync, readdirSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { claimSchema, hypothesisSchema } from '@bug-hunter/contracts/internal';
import { expect } from 'vitest';

// A fixture is a file or a folder that is a project of its own. A comment `bug: RULE` or
// `hypothesis: RULE` marks what its line must give; a finding on any other line fails.
// `trigger: TEXT` after it is a part of that finding's trigger.
// `route: GET /a public, POST /a user` marks the line at which the handler of these starts. A fixture
// with one such mark must mark all of its entry points. `stores.test.ts` reads the marks `store:`.

export function load(path) {
  const isFolder = statSync(path).isDirectory();
  const files = isFolder
    ? readdirSync(path, { recursive: true }).map((at) => join(path, at))
    : [path];
  return Object.fromEntries(
    files
      .filter((file) => statSync(file).isFile())
      .map((file) => [
        relative(isFolder ? path : join(path, '..'), file).replaceAll('\\', '/'),
        readFileSync(file, 'utf8'),
      ]),
  );
}

function marked(files, kind) {
  const mark = new RegExp(`\\b${kind}: ([a-z-]+(?:, [a-z-]+)*)`);
  return Object.entries(files).flatMap(([path, text]) =>
    text
      .split('\n')
      .flatMap((line, at) =>
        (mark.exec(line)?.[1].split(', ') ?? []).map((rule) => `${path}:${at + 1} ${rule}`),
      ),
  );
}

const places = (results) => results.map(({ file, lines, ruleId }) => `${file}:${lines} ${ruleId}`);

function markedRoutes(files) {
  return Object.entries(files).flatMap(([path, text]) =>
    text
      .split('\n')
      .flatMap((line, at) =>
        (/(?:#|\/\/) route: (.*?)(?:;|$)/.exec(line)?.[1].split(', ') ?? []).map(
          (route) => `${path}:${at + 1} ${route}`,
        ),
      ),
  );
}

export function expectMarks(files, analysis) {
  const { gaps, entryPoints } = analysis;
  const routes = markedRoutes(files);
  const listed = entryPoints.map(
    ({ kind, method = kind, path, access, handler: { file, line } }) =>
      `${file}:${line} ${method} ${path} ${access}`,
  );
  if (routes.length > 0) expect(listed.sort()).toEqual(routes.sort());
  expectFindings(files, analysis);
  expectTriggers(files, analysis);
  expect(gaps).toEqual([]);
}

function expectTriggers(files, { claims }) {
  for (const { file, lines, runtimeTrigger } of claims) {
    const [, part] = /; trigger: (.*)/.exec(files[file].split('\n')[lines - 1]) ?? [];
    if (part) expect.soft(runtimeTrigger, `${file}:${lines}`).toContain(part);
  }
}

export function expectFindings(files, { claims, hypotheses }) {
  const bugs = marked(files, 'bug');
  const leads = marked(files, 'hypothesis');
  expect(
    bugs.length + leads.length + markedRoutes(files).length + marked(files, 'store').length,
    'a fixture marks at least one line',
  ).toBeGreaterThan(0);
  expect({
    missing: bugs.filter((bug) => !places(claims).includes(bug)),
    noisy: places(claims).filter((claim) => !bugs.includes(claim)),
    missingHypotheses: leads.filter((lead) => !places(hypotheses).includes(lead)),
  }).toEqual({ missing: [], noisy: [], missingHypotheses: [] });
  for (const claim of claims) claimSchema.parse(claim);
  for (const hypothesis of hypotheses) hypothesisSchema.parse(hypothesis);
}
