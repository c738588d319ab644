import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import { artifact, input } from './runner.js';
import { WorkerProject, claim } from './worker-project.js';

const TSC = createRequire(import.meta.url).resolve('typescript/bin/tsc');

test('V3: a scan dismisses the type claim that real tsc disproves, and keeps the true one', async () => {
  const project = new WorkerProject({
    'right.ts': 'export const right: number = 1;\n',
    'wrong.ts': "export const wrong: number = 'one';\n",
  });
  const cases = [
    ['right', 'High'],
    ['wrong', 'Low'],
  ] as const;
  const answers = cases.map(([name, severity]) => {
    const file = `${name}.ts`;
    const finding = claim({
      ...{ bugId: name, severity, category: 'type-safety', file, lines: '1' },
      ...{ claim: 'The value is not a number.', evidence: `\`export const ${name}: number\`` },
      crossReferences: [`${file}:1`],
    });
    return [file, [{ findings: [finding] }]] as const;
  });
  project.script(Object.fromEntries(answers.map(([file, steps]) => [file, [...steps]])));
  const checks = cases.map(([name]) => ({
    id: `tsc-${name}`,
    kind: 'typecheck',
    command: [process.execPath, TSC, '--noEmit', '--skipLibCheck', '--lib', 'es5', `${name}.ts`],
    findingIds: [name],
  }));
  expect((await project.hunt({}, { failOn: 'high' })).verdict).toBe('findings');

  const verificationPlan = input(project, 'checks.json', { schemaVersion: 1, checks });
  const { report, verdict } = await project.hunt({}, { failOn: 'high', verificationPlan });
  expect(report.verification?.checks.map(({ status }) => status)).toEqual(['PASS', 'FAIL']);
  expect(report.findings).toMatchObject([
    {
      bugId: 'right',
      status: 'dismissed',
      statusReason: 'Type check tsc-right accepts the code.',
      confidenceScore: 0,
      verification: { status: 'disproved' },
    },
    { bugId: 'wrong', status: 'needs-review', verification: { status: 'inconclusive' } },
  ]);
  expect(verdict).toBe('clean');
  expect(artifact(project, 'scan-report.json')).toMatchObject({ counts: { dismissed: 1 } });
});
