import { accessSync, constants, existsSync } from 'node:fs';
import { join } from 'node:path';
import { BugHunterError, sha256 } from '@bug-hunter/contracts/internal';
import type { RootDatabase } from 'lmdb';
import { z } from 'zod';
import { damagedLedger, probeLedger } from './ledger-probe.js';
import { claimRoom } from './ledger-room.js';
import { isAlive, newOwner, ownerSchema, type Owner } from './owner.js';
import { LEDGER_VERSION, identityOf, recordSchema } from './records.js';
import type { LedgerRecord, RecordKind, RecordOf } from './records.js';

const HEAD = 'head';
const CHECKSUM_LENGTH = 16;

/** Rewritten by every transaction. `records` reveals a record that went missing. */
const headSchema = z.object({ records: z.number(), owner: ownerSchema.optional() });
type Head = z.infer<typeof headSchema>;

// lmdb has no checksums of its own.
function seal(value: unknown): string {
  const json = JSON.stringify(value);
  return sha256(json).slice(0, CHECKSUM_LENGTH) + json;
}

function unseal(text: string | undefined): unknown {
  const json = text?.slice(CHECKSUM_LENGTH) ?? '';
  if (!text?.startsWith(sha256(json).slice(0, CHECKSUM_LENGTH))) throw new Error('bad checksum');
  return JSON.parse(json);
}

export function unwritable(path: string, cause: unknown): BugHunterError {
  const why = cause instanceof Error ? cause.message : String(cause);
  return new BugHunterError('state-unwritable', `Cannot write ${path}: ${why}`, {
    hint: 'Free some space, or choose a state folder that you can write to.',
    cause,
  });
}

export function runBusy(owner: Owner): BugHunterError {
  const message = `The run is in use by process ${owner.pid} on ${owner.host}.`;
  return new BugHunterError('run-busy', message, {
    hint: 'Wait for that process or end it, or start a new run.',
  });
}

/** One run's records. It has a single owner, so reads are served from a copy in memory. */
export class Ledger {
  private readonly tables = new Map<RecordKind, Map<string, LedgerRecord>>();
  private closed = false;
  readonly owner: Owner;

  private constructor(
    private readonly db: RootDatabase<string, string>,
    private readonly path: string,
    private readonly now: () => number,
  ) {
    this.owner = newOwner(now());
  }

  static async open(folder: string, mode: 'new' | 'existing', now: () => number): Promise<Ledger> {
    const path = join(folder, 'ledger.mdb');
    const options = { path, encoding: 'string', overlappingSync: false } as const;
    try {
      for (const entry of [folder, path, `${path}-lock`]) {
        if (existsSync(entry)) accessSync(entry, constants.R_OK | constants.W_OK);
      }
      claimRoom(path);
    } catch (error) {
      throw unwritable(path, error);
    }
    if (mode === 'existing') await probeLedger(options);
    const { open } = await import('lmdb');
    let db: RootDatabase<string, string> | undefined;
    try {
      db = open<string, string>(options);
      const ledger = new Ledger(db, path, now);
      db.transactionSync(() => {
        ledger.writeHead({ records: mode === 'new' ? 0 : ledger.load(), owner: ledger.owner });
      });
      return ledger;
    } catch (error) {
      await db?.close();
      throw BugHunterError.is(error) ? error : unwritable(path, error);
    }
  }

  get<K extends RecordKind>(kind: K, ...identity: string[]): RecordOf<K> | undefined {
    return this.tables.get(kind)?.get(JSON.stringify(identity)) as RecordOf<K> | undefined;
  }

  all<K extends RecordKind>(kind: K): RecordOf<K>[] {
    return [...(this.tables.get(kind)?.values() ?? [])] as RecordOf<K>[];
  }

  /** All or nothing, with one flush to disk. */
  write(records: readonly LedgerRecord[], afterEach?: () => void): void {
    if (this.closed) {
      throw new BugHunterError('run-closed', 'The run is closed.', { hint: 'Resume it first.' });
    }
    if (records.length === 0) return;
    // What could not be loaded again is never written.
    const valid = records.map((record) => recordSchema.parse(record));
    let observing = false;
    try {
      this.db.transactionSync(() => {
        const head = this.readHead();
        if (head.owner?.token !== this.owner.token) {
          throw new BugHunterError('lease-lost', 'Another process has taken this run over.', {
            hint: 'Let that process finish it.',
          });
        }
        for (const record of valid) {
          // A path can be longer than an lmdb key.
          const key = `${record.kind}/${sha256(JSON.stringify(identityOf(record)))}`;
          if (!this.db.doesExist(key)) head.records += 1;
          this.db.putSync(key, seal(record));
          observing = true;
          afterEach?.();
          observing = false;
        }
        this.writeHead({ records: head.records, owner: { ...this.owner, seenAt: this.now() } });
      });
    } catch (error) {
      throw observing || BugHunterError.is(error) ? error : unwritable(this.path, error);
    }
    for (const record of valid) this.remember(record);
  }

  /** `whileOwner` runs before anyone else can take the lease, unless it was lost already. */
  async close(whileOwner?: () => void): Promise<void> {
    if (this.closed) return;
    this.closed = true;
    try {
      this.db.transactionSync(() => {
        const { records, owner } = this.readHead();
        if (owner?.token !== this.owner.token) return;
        whileOwner?.();
        this.writeHead({ records });
      });
    } catch {
      // The lease ends with this process anyway, and the caller may be handling a better error.
    }
    await this.db.close();
  }

  private load(): number {
    const head = this.readHead();
    if (head.owner && isAlive(head.owner, this.now())) throw runBusy(head.owner);
    try {
      for (const { key, value } of this.db.getRange()) {
        if (key !== HEAD) this.remember(recordSchema.parse(unseal(value)));
      }
    } catch (error) {
      throw damagedLedger(this.path, 'a record is corrupt', error);
    }
    const count = [...this.tables.values()].reduce((sum, table) => sum + table.size, 0);
    if (count !== head.records || !this.get('run')) {
      throw damagedLedger(this.path, 'records are missing');
    }
    return count;
  }

  private remember(record: LedgerRecord): void {
    const table = this.tables.get(record.kind) ?? new Map<string, LedgerRecord>();
    this.tables.set(record.kind, table.set(JSON.stringify(identityOf(record)), record));
  }

  private readHead(): Head {
    let version: number;
    try {
      const head = unseal(this.db.get(HEAD));
      version = z.object({ version: z.number() }).parse(head).version;
      if (version === LEDGER_VERSION) return headSchema.parse(head);
    } catch (error) {
      throw damagedLedger(this.path, 'its head record is corrupt', error);
    }
    const message = `The ledger ${this.path} has version ${version}, not ${LEDGER_VERSION}.`;
    throw new BugHunterError('ledger-version', message, {
      hint: 'Resume with the release that started the run, or start a new one.',
    });
  }

  private writeHead(head: Head): void {
    this.db.putSync(HEAD, seal({ version: LEDGER_VERSION, ...head }));
  }
}
