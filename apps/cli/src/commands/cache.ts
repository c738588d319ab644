import type { Command } from 'commander';
import { notEmpty, wholeNumber } from '../flags.js';

interface CacheFlags {
  evidenceCache?: string;
  cacheMaxEntries?: number;
  cacheMaxBytes?: number;
  cacheMaxAgeDays?: number;
}

export function addCache(program: Command): void {
  const cache = program.command('cache').description('inspect or empty the cache');
  const add = (name: 'stats' | 'prune' | 'clear', description: string): Command =>
    cache
      .command(name)
      .description(description)
      .option('--evidence-cache <dir>', 'the cache folder (default: the one a scan uses)', notEmpty)
      .action((flags: CacheFlags) => run(name, flags));

  add('stats', 'count the entries and their bytes');
  add('prune', 'remove expired and damaged entries, and those over the limits')
    .option('--cache-max-entries <n>', 'entries to keep (default: 10000)', wholeNumber(1))
    .option('--cache-max-bytes <n>', 'bytes to keep (default: 268435456)', wholeNumber(1))
    .option('--cache-max-age-days <n>', 'days to keep an entry (default: 30)', wholeNumber(1));
  add('clear', 'remove every entry');
}

async function run(action: 'stats' | 'prune' | 'clear', flags: CacheFlags): Promise<void> {
  const { openEvidenceCache } = await import('@bug-hunter/evidence-cache');
  const { PackFolder } = await import('@bug-hunter/evidence-cache/internal');
  const { openCacheFolder } = await import('@bug-hunter/contracts/internal');
  const { deliverJson, tell } = await import('../deliver.js');
  const notices: string[] = [];
  const limits = {
    directory: flags.evidenceCache ?? openCacheFolder(undefined, process.env, notices),
    maxEntries: flags.cacheMaxEntries,
    maxBytes: flags.cacheMaxBytes,
    maxAgeDays: flags.cacheMaxAgeDays,
  };
  const answers = openEvidenceCache(limits)[action]();
  await deliverJson({ ...answers, scans: new PackFolder(limits)[action]() });
  tell('note', notices);
}
