import { describe, expect, it } from 'vitest';
import { ReviewedProject, bug, finds } from './scripted-model.js';
import { SHOP } from './shop.js';

const SOURCE = ['wrap', 'unrelated', 'finish']
  .map((name) => `export function ${name}(job) {\n  return job.${name}Step();\n}\n`)
  .join('\n'.repeat(8));

describe('the text of a task', () => {
  it('shows the judges the functions that a claim names, and no others', async () => {
    const project = new ReviewedProject({ 'a.js': SOURCE });
    const claim = { file: 'a.js', quote: 'return job.wrapStep();', severity: 'Critical' };
    await project.review({ hunter: finds(bug({ ...claim, runtimeTrigger: 'finish() runs.' })) });
    for (const role of ['skeptic', 'referee'] as const) {
      expect(project.textsFor(role)[0]).toContain('job.finishStep()');
      expect(project.textsFor(role)[0]).not.toContain('job.unrelatedStep()');
    }
  });

  it("shows the judges a finding's entry points, and gives a model's finding its own", async () => {
    const project = new ReviewedProject(SHOP);
    const claim = { file: 'orders/handlers.js', quote: 'all.delete(req.params.id);' };
    const { report } = await project.review({ hunter: finds(bug(claim)) }, { chunkSize: 30 });
    expect(project.textsFor('skeptic').join()).toContain('(inferred access: public): GET /ping');
    expect(report.findings.find(({ file }) => file === claim.file)?.entryPoints).toEqual([
      { kind: 'http', method: 'DELETE', path: '/orders/{id}', access: 'role' },
    ]);
  });
});
