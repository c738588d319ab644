import { mkdirSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { workerLists } from '../src/permit.js';
import { ended, gitServer, onBothStores, open, refused } from './bench.js';
import { temporaryFolder, workOptions } from './bench.js';
import { writeFiles } from './git-server.js';

const NONE = { allowPaths: [], allowHosts: [] };

test("a worker's own lists narrow a permit, and never widen it", async () => {
  const outer = writeFiles(temporaryFolder(), { 'a/b/f': '', 'c/f': '' });
  const [a, b, c] = [join(outer, 'a'), join(outer, 'a', 'b'), join(outer, 'c')];
  const permit = { allowPaths: [a], allowHosts: ['https://git.example'] };
  const narrowed = (own: string): Promise<unknown> =>
    workerLists(permit, { ...NONE, allowPaths: [own] }, true);
  expect(await workerLists(permit, NONE, true)).toEqual(permit);
  expect(await workerLists(undefined, NONE, true)).toEqual(NONE);
  expect(await narrowed(outer)).toEqual({ ...NONE, allowPaths: [a] });
  expect(await narrowed(b)).toEqual({ ...NONE, allowPaths: [b] });
  expect(await narrowed(c)).toEqual(NONE);
});

onBothStores((newStore) => {
  test('with no lists, a fleet runs what was accepted unless it became a link; no retry', async () => {
    const { origin } = await gitServer();
    const outer = writeFiles(temporaryFolder(), { 'one/app/f': '', 'two/f': '' });
    const [one, two] = [join(outer, 'one'), join(outer, 'two')];
    const store = await newStore();
    const server = await open({
      store,
      settings: { allowPaths: [one, two], allowHosts: [origin] },
    });
    const ids: string[] = [];
    for (const request of [{ url: `${origin}/none` }, { path: join(one, 'app') }, { path: two }]) {
      ids.push((await server.submit(request)).scan.id);
    }
    await server.close();
    mkdirSync(join(outer, 'private'));
    for (const folder of [join(one, 'app'), two]) {
      renameSync(folder, `${folder}-old`);
      symlinkSync(join(outer, 'private'), folder);
    }

    const bare = await open({ store });
    await bare.work(workOptions());
    const codes = await Promise.all(ids.map(async (id) => (await ended(bare, id)).error?.code));
    const cloned = 'database' in store ? 'clone-failed' : 'host-not-allowed';
    expect(codes).toEqual([cloned, 'path-not-allowed', 'path-not-allowed']);
    await refused(bare.retry(ids[0]!), 'host-not-allowed');
  });
});
