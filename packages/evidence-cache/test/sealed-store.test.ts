import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sha256 } from '@bug-hunter/contracts/internal';
import { expect, onTestFinished, test } from 'vitest';
import { PackFolder, SealedStore } from '../src/internal.js';

const DAY = 86_400_000;

function setUp(maxBytes?: number): { folder: PackFolder; clock: { now: number } } {
  const directory = mkdtempSync(join(tmpdir(), 'bug-hunter-packs-'));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  const clock = { now: Date.UTC(2030, 0) };
  return { folder: new PackFolder({ directory, maxBytes, now: () => clock.now }), clock };
}

function store(folder: PackFolder, project: string, entries: Record<string, unknown>): void {
  const opened = new SealedStore(folder, project, 'build');
  for (const [key, value] of Object.entries(entries)) opened.set(key, value);
  expect(opened.save()).toEqual({ stored: true });
}

const read = (folder: PackFolder, project: string, key: string): unknown =>
  new SealedStore(folder, project, 'build').get(key);

test('K1: a value comes back as it was, to the same build only', () => {
  const { folder } = setUp();
  const value = new Map([['\ud800', new Int32Array([-1, 2])]]);
  store(folder, 'a', { '\ud800': value });
  expect(read(folder, 'a', '\ud800')).toEqual(value);
  expect(read(folder, 'a', '\ud801')).toBeUndefined();
  expect(new SealedStore(folder, 'a', 'next build').get('\ud800')).toBeUndefined();
});

test('K2: whichever byte is changed or cut off, an entry is right or a miss', () => {
  const { folder } = setUp();
  store(folder, 'a', { one: 1, two: 2 });
  const pack = readFileSync(folder.pathOf(sha256('a')));
  for (let at = 0; at < pack.length; at++) {
    for (const damaged of [pack.with(at, (pack[at] ?? 0) ^ 0x81), pack.subarray(0, at)]) {
      writeFileSync(folder.pathOf(sha256('a')), damaged);
      const opened = new SealedStore(
        new PackFolder({ directory: folder.options.directory }),
        'a',
        'build',
      );
      expect([opened.get('one') ?? 1, opened.get('two') ?? 2]).toEqual([1, 2]);
    }
  }
});

test('K2: unused entries and projects expire', () => {
  const { folder, clock } = setUp();
  store(folder, 'a', { old: 1 });
  store(folder, 'b', { old: 1 });
  clock.now += 20 * DAY;
  store(folder, 'a', { newer: 2 });
  expect(read(folder, 'a', 'old')).toBe(1);
  clock.now += 20 * DAY;
  store(folder, 'a', { newest: 3 });
  expect(['old', 'newer'].map((key) => read(folder, 'a', key))).toEqual([undefined, 2]);
  expect(folder.stats().projects).toBe(1);
});

test('K2: the least recently used project goes when the cache is full', () => {
  const { folder, clock } = setUp(2500);
  for (const project of ['a', 'b', 'c']) {
    clock.now += DAY;
    store(folder, project, { key: 'x'.repeat(1000), huge: 'x'.repeat(5000) });
  }
  const kept = ['a', 'b', 'c'].filter((project) => read(folder, project, 'key'));
  expect(kept).toEqual(['b', 'c']);
  expect(folder.stats().bytes).toBeLessThanOrEqual(2500);
  expect(folder.clear().removed).toBe(2);
});

test('I7: two stores that save at once leave one whole pack', () => {
  const { folder } = setUp();
  const both = [1, 2].map(() => new SealedStore(folder, 'a', 'build'));
  both.forEach((one, at) => one.set('key', at));
  both.forEach((one) => one.save());
  expect(read(folder, 'a', 'key')).toBe(1);
});
