import { Command, type OutputConfiguration } from 'commander';
import { addFix } from './commands/fix.js';
import { addFixPlan } from './commands/fix-plan.js';
import { addAdaptive } from './commands/adaptive.js';
import { addBaseline } from './commands/baseline.js';
import { addCache } from './commands/cache.js';
import { addBenchmark } from './commands/benchmark.js';
import { addComment } from './commands/comment.js';
import { addIndex } from './commands/index.js';
import { addLearn } from './commands/learn.js';
import { addLook } from './commands/look.js';
import { addMcp } from './commands/mcp.js';
import { addModels } from './commands/models.js';
import { addNext } from './commands/next.js';
import { addPreflight } from './commands/preflight.js';
import { addReport } from './commands/report.js';
import { addRetrieval } from './commands/retrieval.js';
import { addRoutes } from './commands/routes.js';
import { addRules } from './commands/rules.js';
import { addScan } from './commands/scan.js';
import { addServe } from './commands/serve.js';
import { addSubmit } from './commands/submit.js';
import { addTriage } from './commands/triage.js';
import { addVerify } from './commands/verify.js';
import { addWorker } from './commands/worker.js';
import { VERSION } from './version.js';

const COMMANDS: Record<string, ((program: Command) => void)[]> = {
  'Commands:': [addScan, addRoutes, addFix, addBaseline, addReport, addComment, addRules],
  'Teaching the analyzer:': [addModels, addLearn],
  'In a coding agent:': [addNext, addSubmit, addLook, addMcp],
  'As a service:': [addServe, addWorker],
  'One stage alone:': [addTriage, addIndex, addAdaptive, addRetrieval, addVerify, addFixPlan],
  'Upkeep:': [addCache, addPreflight, addBenchmark],
};

/** Commands import the engine inside their actions, so that help and usage errors stay quick. */
export function createProgram(output: OutputConfiguration = {}): Command {
  const program = new Command('bug-hunter')
    .description('Finds real, reachable bugs in a source repository and shows the evidence.')
    .version(VERSION)
    .showHelpAfterError('Add --help for usage.')
    .configureOutput(output)
    .exitOverride();
  for (const [heading, adders] of Object.entries(COMMANDS)) {
    program.commandsGroup(heading);
    for (const add of adders) add(program);
  }
  return program;
}
