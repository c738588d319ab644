import { mkdirSync, mkdtempSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Command, InvalidArgumentError } from 'commander';
import { CappedThread, type Measured } from './capped-thread.js';
import type { Project } from './examine.js';
import { tryShape, type Trial } from './growth.js';
import { mutants } from './mutants.js';
import { seedsIn } from './seeds.js';
import { SHAPES } from './shapes/index.js';

const FIXTURES = ['test', 'src/models/javascript', 'src/models/python', 'src/models/go'].map(
  (folder) =>
    fileURLToPath(new URL(`../../../packages/analyzer/${folder}/fixtures`, import.meta.url)),
);

function count(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('Give a whole number.');
  return Number(text);
}

const command: Command = new Command('npm run fuzz --')
  .description('Runs the readers and the analyzer on mutated source and on hostile shapes.')
  .argument('[folder...]', "source to mutate, in place of the analyzer's fixtures")
  .option('--seed <n>', 'the same seed gives the same mutants', count, 1)
  .option('--mutants <n>', 'how many mutated projects to try', count, 1000)
  .option('--shapes <prefix...>', 'only the shapes whose names start so')
  .option('--size <n>', 'how often a shape repeats its part; 0 skips the shapes', count, 4000)
  .option('--seconds <n>', 'the cap on processor time for each input', count, 10)
  .option('--megabytes <n>', 'the cap on the heap', count, 512)
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse();
const options = command.opts<
  Record<'seed' | 'mutants' | 'size' | 'seconds' | 'megabytes', number> & { shapes?: string[] }
>();

const prefixes = options.shapes ?? [''];
const shapes = SHAPES.filter(({ name }) => prefixes.some((prefix) => name.startsWith(prefix)));
if (shapes.length === 0) command.error('error: No shape has such a name. Try js/, py/ or go/.');
const seeds = (command.args.length > 0 ? command.args : FIXTURES).flatMap((folder) => {
  const found = statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? seedsIn(folder) : [];
  return found.length > 0 ? found : command.error(`error: ${folder} is no folder with source.`);
});

const thread = new CappedThread(options);
const totals = { inputs: 0, faulty: 0 };
let kept: string | undefined;

function examine(project: Project): Promise<Measured> {
  totals.inputs++;
  return thread.examine(project);
}

function record(name: string, { project, faults }: Trial): void {
  if (faults.length === 0) return;
  totals.faulty++;
  kept ??= mkdtempSync(join(tmpdir(), 'bug-hunter-fuzz-'));
  for (const [path, text] of Object.entries(project)) {
    mkdirSync(dirname(join(kept, name, path)), { recursive: true });
    writeFileSync(join(kept, name, path), text);
  }
  console.log(`${join(kept, name)}: ${[...new Set(faults)].join('; ')}`);
}

for (const shape of options.size > 0 ? shapes : []) {
  record(shape.name, await tryShape(shape, options.size, examine));
}
for (const project of mutants(seeds, options.seed, options.mutants)) {
  const { faults } = await examine(project);
  record(`mutant-${totals.inputs}`, { project, faults });
}
await thread.close();
console.log(`${totals.inputs} inputs, ${totals.faulty} with a fault`);
process.exitCode = totals.faulty > 0 ? 1 : 0;
