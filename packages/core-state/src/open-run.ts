import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { BugHunterError, canonicalJson, compareText, sha256 } from '@bug-hunter/contracts/internal';
import type { ResumeOptions, Run, StartOptions } from './api.js';
import { carriedOver, rescoped } from './carry-over.js';
import { Ledger, runBusy, unwritable } from './ledger.js';
import { isAlive } from './owner.js';
import { PinnedReader } from './pinned-reader.js';
import type { RecordOf } from './records.js';
import { latestUnfinishedRun, readLabel, runFolder } from './run-folder.js';
import { Scope } from './scope.js';
import { StoredRun, nameFiles, storedChunks } from './stored-run.js';

type Plan = RecordOf<'run'>;

function digestSettings({ settings = {} }: ResumeOptions): Plan['settings'] {
  return Object.fromEntries(
    Object.entries(settings)
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => [name, sha256(canonicalJson(value))]),
  );
}

/** Pins what the caller read, then the rest of the scope. Returns the snapshot's digest. */
function pinFiles(reader: PinnedReader, plan: Plan, options: ResumeOptions): string {
  const { pins = [] } = options;
  pins.forEach((pin) => reader.observe(pin));
  const files = plan.chunks.flatMap((chunk) => chunk.files);
  reader.check(files.filter((path) => reader.pinOf(path) === undefined));
  if (options.snapshotDigest !== undefined) return options.snapshotDigest;
  const paths = [...new Set([...files, ...pins.map((pin) => pin.path)])].sort(compareText);
  return sha256(JSON.stringify(paths.map((path) => [path, reader.pinOf(path)])));
}

function createFolder(folder: string, id: string): void {
  try {
    // The ledger quotes source code, so only its user may read it.
    mkdirSync(dirname(folder), { recursive: true, mode: 0o700 });
    mkdirSync(folder, { mode: 0o700 });
  } catch (error) {
    if (!existsSync(folder)) throw unwritable(folder, error);
    throw new BugHunterError('run-exists', `A run with the id ${id} exists already.`, {
      hint: 'Resume it, or choose another id.',
    });
  }
}

/** The plan as another build would have made it. A setting that it does not know has no effect. */
function upgraded(plan: Plan, build: string, options: ResumeOptions): Plan {
  const { chunks, settings: known = {}, keepSettings } = options;
  const kept = Object.entries(plan.settings).filter(([name]) => keepSettings || name in known);
  const restated = Object.entries(digestSettings(options)).filter(([name]) =>
    Object.keys(plan.settings).some((earlier) => options.build?.restated?.[earlier] === name),
  );
  const settings = Object.fromEntries([...kept, ...restated]);
  return { ...(chunks ? rescoped(plan, chunks) : plan), build, settings };
}

function rejectOtherPlan(id: string, plan: Plan, options: ResumeOptions): void {
  const settings = options.keepSettings ? plan.settings : digestSettings(options);
  const names = Object.keys({ ...plan.settings, ...settings });
  const other = names.filter((name) => plan.settings[name] !== settings[name]);
  if (other.length > 0) {
    const message = `Run ${id} started with other settings: ${other.join(', ')}.`;
    throw new BugHunterError('settings-changed', message, {
      hint: 'Resume with the same options and configuration, or start a new run.',
    });
  }
  if (!options.chunks) return;
  const before = new Set(plan.chunks.flatMap((chunk) => chunk.files));
  const after = new Set(options.chunks.flatMap((chunk) => chunk.files));
  const moved = [
    ...[...before].filter((path) => !after.has(path)).map((path) => ({ path, reason: 'left out' })),
    ...[...after].filter((path) => !before.has(path)).map((path) => ({ path, reason: 'new' })),
  ];
  if (moved.length > 0) {
    const message = `Run ${id} started with other files: ${nameFiles(moved)}.`;
    throw new BugHunterError('scope-changed', message, {
      hint: 'Resume with the same paths and files, or start a new run.',
    });
  }
}

/** Creates a run, pins its files and takes its lease. */
export async function startRun(options: StartOptions): Promise<Run> {
  const { stateDir, source, now = Date.now } = options;
  const startedAt = new Date(now()).toISOString();
  const stamp = startedAt.slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
  const id = options.id ?? `${stamp}-${randomBytes(4).toString('hex')}`;
  const folder = runFolder({ stateDir, root: source.root }, id);
  const chunks = storedChunks(new Scope(options.chunks).chunks);
  const settings = digestSettings(options);
  const plan: Plan = {
    kind: 'run',
    startedAt,
    settings,
    build: options.build?.id,
    chunks,
    expansion: [],
  };

  createFolder(folder, id);
  const ledger = await Ledger.open(folder, 'new', now);
  try {
    const reader = new PinnedReader(ledger, source);
    const snapshotDigest = pinFiles(reader, plan, options);
    ledger.write([plan, ...reader.newPins]);
    return new StoredRun({ id, resumed: false, folder, ledger, plan, snapshotDigest, options });
  } catch (error) {
    await ledger.close();
    throw error;
  }
}

/** Takes over a run whose owner is gone. Drift is rejected, and leaves the run as it was. */
export async function resumeRun(options: ResumeOptions): Promise<Run> {
  const { stateDir, source, now = Date.now } = options;
  const location = { stateDir, root: source.root };
  const id = options.id ?? latestUnfinishedRun(location, now)?.id;
  if (id === undefined || !existsSync(runFolder(location, id))) {
    const what = id === undefined ? 'unfinished run' : `run ${id}`;
    throw new BugHunterError('no-run-to-resume', `There is no ${what} of ${source.root}.`, {
      hint: `Start a new run, or check that ${stateDir} is the right state folder.`,
    });
  }
  const folder = runFolder(location, id);
  // Only saves waiting for a live owner's transaction: the ledger has the last word on the lease.
  const owner = readLabel(folder)?.owner;
  if (owner && isAlive(owner, now())) throw runBusy(owner);

  const ledger = await Ledger.open(folder, 'existing', now);
  try {
    const stored = ledger.get('run') as Plan;
    const upgrade = options.build?.id === stored.build ? undefined : options.build;
    const plan = upgrade ? upgraded(stored, upgrade.id, options) : stored;
    const reader = new PinnedReader(ledger, source);
    reader.check(ledger.all('pin').map((pin) => pin.path));
    const snapshotDigest = pinFiles(reader, plan, options);
    const drift = reader.problems
      .filter(({ path }) => ledger.get('pin', path))
      .sort((a, b) => compareText(a.path, b.path));
    if (drift.length > 0) {
      const message = `Files differ from those that run ${id} started with: ${nameFiles(drift)}.`;
      throw new BugHunterError('source-drift', message, {
        hint: 'Restore their original bytes and resume again, or start a new run.',
      });
    }
    rejectOtherPlan(id, plan, options);
    const carried = upgrade && [
      plan,
      ...carriedOver(ledger, plan, upgrade.hunters, snapshotDigest),
    ];
    ledger.write([...reader.newPins, ...(carried ?? [])]);
    return new StoredRun({ id, resumed: true, folder, ledger, plan, snapshotDigest, options });
  } catch (error) {
    await ledger.close();
    throw error;
  }
}
