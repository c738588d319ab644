import { copyFileSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { sha256 } from '@bug-hunter/contracts/internal';
import { listRuns, resumeRun } from '@bug-hunter/core-state';
import { nextAgentTask, startAgentReview, submitAgentAnswer } from '@bug-hunter/engine/internal';
import { evidenceKey, openEvidenceCache } from '@bug-hunter/evidence-cache';
import { PackFolder, SealedStore } from '@bug-hunter/evidence-cache/internal';
import { openSnapshot } from '@bug-hunter/sources';
import { open } from 'lmdb';
import { describe, expect, it, onTestFinished } from 'vitest';
import { z } from 'zod';
import { BUG, copyOf, emptyFolder, sample, sampleJson } from './format-samples.js';

/** The day on which the samples were written, so that none has expired. */
const now = (): number => Date.parse('2026-12-25T18:00:00Z');

/** A state folder in which the sample is a run of a fresh copy of the repository. */
function restoreRun(name: string, id: string) {
  const [root, stateDir] = [copyOf('shop'), emptyFolder()];
  const folder = join(stateDir, 'runs', sha256(root).slice(0, 24), id);
  const ledger = join(folder, 'ledger.mdb');
  mkdirSync(folder, { recursive: true });
  copyFileSync(sample(`${name}/run.json`), join(folder, 'run.json'));
  writeFileSync(ledger, gunzipSync(readFileSync(sample(`${name}/ledger.mdb.gz`))));
  return { root, stateDir, ledger };
}

describe('the run ledger', () => {
  const id = 'sample';
  async function resume({ root, stateDir }: { root: string; stateDir: string }) {
    const source = await openSnapshot({ cwd: root });
    const { snapshotDigest } = z
      .object({ snapshotDigest: z.string() })
      .parse(sampleJson('agent-review.v1/review.json'));
    return resumeRun({ id, stateDir, source, snapshotDigest, now, keepSettings: true });
  }

  it('is listed, and gives its findings and coverage', async () => {
    const place = restoreRun('ledger.v1', id);
    expect(listRuns(place)).toMatchObject([{ id, status: 'finished' }]);
    const run = await resume(place);
    onTestFinished(() => run.close());
    expect(run.findings()).toContainEqual(expect.objectContaining({ bugId: BUG, lines: '5' }));
    expect(run.coverage()).toMatchObject([{ outcome: 'scanned' }, { outcome: 'scanned' }]);
  });

  it('is refused when it is newer', async () => {
    const place = restoreRun('ledger.v1', id);
    const db = open({ path: place.ledger, encoding: 'string' });
    const head = JSON.stringify({ version: 99 });
    db.putSync('head', sha256(head).slice(0, 16) + head);
    await db.close();
    await expect(resume(place)).rejects.toMatchObject({ code: 'ledger-version' });
  });
});

describe('an agent review', () => {
  function restoreReview(change: object = {}) {
    const header = sampleJson('agent-review.v1/review.json');
    const id = String(header['run']);
    const { root, stateDir } = restoreRun('agent-review.v1', id);
    const start = join(stateDir, 'agent-reviews', id);
    mkdirSync(join(stateDir, 'agent-reviews'));
    copyFileSync(sample('agent-review.v1/context.json'), `${start}.context.json`);
    const options = { ...(header['options'] as object), cwd: root, outDir: emptyFolder() };
    writeFileSync(`${start}.review.json`, JSON.stringify({ ...header, root, options, ...change }));
    return { cwd: root, stateDir, now, toolVersion: '7.0.0' };
  }

  it('shows its open task again in a later release, and takes the answer', async () => {
    const place = restoreReview();
    const ticket = 'de189a-cd40032f-1';
    expect(await nextAgentTask(place)).toMatchObject({
      task: { ticket, role: 'skeptic', text: expect.stringContaining('exec(req.query.cmd)') },
    });
    const answer = {
      analysis: 'Nothing checks the input.',
      counterEvidence: [],
      verdict: 'upheld',
    };
    expect(await submitAgentAnswer(place, ticket, answer)).toMatchObject({ status: 'accepted' });
    let next = await nextAgentTask(place);
    for (; next.status === 'task'; next = await nextAgentTask(place)) {
      const ruling = { ...answer, confidence: 90, severity: 'High' };
      const numbers = [...next.task.text.matchAll(/^claim (\d+):/gm)].map(([, id]) => Number(id));
      const verdicts = numbers.map((id) => ({ ...ruling, id }));
      const result = await submitAgentAnswer(place, next.task.ticket, { verdicts });
      expect(result).toMatchObject({ status: 'accepted' });
    }
    expect(next).toMatchObject({ status: 'done' });
  });

  it('keeps every field of workers.json, for the programs that read it', async () => {
    const [stateDir, outDir] = [emptyFolder(), emptyFolder()];
    const { run } = await startAgentReview({ cwd: copyOf('shop'), stateDir, outDir });
    const written: unknown = JSON.parse(readFileSync(join(outDir, 'workers.json'), 'utf8'));
    expect(written).toMatchObject({ ...sampleJson('workers.v1.json'), runId: run });
  });

  it('is refused in a later format', () =>
    expect(nextAgentTask(restoreReview({ schemaVersion: 99 }))).rejects.toMatchObject({
      code: 'settings-changed',
      hint: 'Start a new review.',
    }));
});

describe('the evidence cache', () => {
  const sources = [{ path: 'app.js', hash: sha256(readFileSync(sample('shop/app.js'))) }];
  const key = evidenceKey({ protocolVersion: '1', role: 'hunter', sources });
  const get = (directory: string) => openEvidenceCache({ directory, now }).get(key, z.json());

  it('gives its entry under the same key', () => {
    expect(get(copyOf('evidence-cache.v1'))).toEqual({ findings: [], note: 'read in full' });
  });

  it('misses a newer entry', () => {
    const directory = copyOf('evidence-cache.v1');
    const entry = readdirSync(directory, { recursive: true, encoding: 'utf8' }).find((path) =>
      path.endsWith('.json'),
    );
    const stored = sampleJson(`evidence-cache.v1/${entry}`);
    writeFileSync(join(directory, `${entry}`), JSON.stringify({ ...stored, schemaVersion: 99 }));
    expect(get(directory)).toBeUndefined();
  });
});

describe('the content cache', () => {
  const pack = readFileSync(sample('content-cache.v1.pack'));
  function get(bytes: Buffer, build = 'sample-build'): unknown {
    const directory = emptyFolder();
    mkdirSync(join(directory, 'scans'));
    writeFileSync(join(directory, 'scans', `${sha256('shop')}.pack`), bytes);
    return new SealedStore(new PackFolder({ directory }), 'shop', build).get('app.js');
  }

  it('gives its entry', () => {
    const imports = new Map([['express', null]]);
    expect(get(pack)).toEqual({ imports, ops: Uint32Array.of(1, 2, 3) });
  });

  it('misses in a newer pack, and in that of another build', () => {
    const newer = Buffer.from(pack);
    newer['bug-hunter pack'.length] = 99;
    expect([get(newer), get(pack, 'other-build')]).toEqual([undefined, undefined]);
  });
});
