// Usage: npm start [-- ARGUMENTS OF bug-hunter scan]
import { join } from 'node:path';
import { ensureInstalled, runNode, runNodeOrExit } from './commands.mjs';
import { root } from './workspace.mjs';

ensureInstalled();
runNodeOrExit(['tools/build.mjs']);

// Ctrl-C reaches the scan too. Wait while it saves a run that can be resumed.
process.on('SIGINT', () => {});

const scan = [join(root, 'apps/cli/bin/bug-hunter.js'), 'scan'];
const args = process.argv.slice(2);
process.exitCode =
  args.length > 0
    ? runNode([...scan, ...args], { cwd: process.env.INIT_CWD ?? process.cwd() })
    : // The example is meant to have bugs, so finding them is a success.
      runNode([...scan, 'evals/example-app', '--fail-on', 'none']);
