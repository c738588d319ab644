import { alias, derived, quoter, rows, sanitizer, sink } from '../rows.js';
import type { ModelRow } from '../schema.js';
const CHILD_PROCESS = '[child-process-promise|mz/child_process|promisify-child-process]';

const GIT_TRANSFERS = 'clone|fetch|pull|push|ls-remote';
const EXECA_LINE = '[execa].{command,commandSync,execaCommand,execaCommandSync}';
const EXECA_TAG = '[execa].{$,execa,execaSync}';

/** The call takes a program and a list of arguments, which are syntax with the option `shell`. */
function spawns(selector: string): ModelRow[] {
  return [
    sink('command', `${selector}(0)`, 'program'),
    sink('command', `${selector}?(*.shell)(0)`),
    sink('command', `${selector}?(*.shell)(1).*`),
  ];
}

export const processes = rows(
  sink('command', `${CHILD_PROCESS}.exec(0)`),
  spawns(`${CHILD_PROCESS}.{spawn,execFile}`),
  // The names that `promisifyAll` adds.
  sink('command', '[child_process].execAsync(0)'),
  spawns('[child_process].execFileAsync'),

  spawns('[cross-spawn|cross-spawn-async|@npmcli/promise-spawn|@expo/spawn-async|nano-spawn]'),
  spawns('[cross-spawn].{spawn,sync}'),
  spawns('[execa]'),
  spawns('[execa].{execa,execaSync,sync,stdout,stderr}'),
  sink('command', '[execa].{shell,shellSync}(0)'),
  sink('command', `${EXECA_LINE}?(1.shell)(0)`),
  sink('command', `${EXECA_LINE}?(!1.shell)(0)`, 'program'),
  // Options that are bound first hold for each later call, and a shell is given the values unquoted.
  alias('ExecaShell', `${EXECA_TAG}?(0.shell)()`),
  sink('command', '#ExecaShell(*)'),
  sink('command', '#ExecaShell(1).*'),
  sink('command', '#ExecaShell.sync(*)'),
  sink('command', `${EXECA_TAG}?(0.0=)(1)`, 'program'),
  ['[execa].{execaNode,node}(0)', '[child_process].fork(0)'].flatMap((script) => [
    sink('command', script, 'program'),
    sink('path', script, 'below'),
  ]),
  alias('Pty', '[node-pty|@lydell/node-pty|@homebridge/node-pty-prebuilt-multiarch]'),
  sink('command', '#Pty.spawn(0)', 'program'),
  alias('Terminal', '#Pty.{spawn,IPty}()', '#SshClient.shell(last)<1>'),
  sink('command', '#Terminal.write(0)', 'terminal'),
  sink('command', '[foreground-child](0)', 'program'),
  spawns('[foreground-child].foregroundChild'),
  sink('command', '[tinyexec|@actions/exec].{x,exec,getExecOutput}(0)', 'program'),
  // These templates quote each value, which is no help when it is the script of another shell.
  sanitizer('[zx|execa|dax-sh].$'),
  sink('command', '[zx|execa|dax-sh].$(1..)', 'template'),
  sink('command', '[dax-sh].$.raw(1..)'),
  // Its `quote` has no row: what it writes is safe in bash, but not in the `sh` that `exec` starts.
  alias('Fs', '[zx].fs'),

  sink('command', '[shelljs|sudo-prompt|@vscode/sudo-prompt].exec(0)'),
  sink('path', '[shelljs].{cat,cd,cp,ln,ls,mkdir,mv,rm,touch}(*)'),
  sanitizer('[shelljs].{exec,cat,ls,test,which}'),
  sink('command', '[exec-sh|exec-async|await-exec|async-execute|shell-exec](0)'),
  sink('command', '[exec-sh].promise(0)'),
  sink('command', '[node-cmd].{run,runSync,get}(0)'),

  // It refuses `--upload-pack` and its like, which leaves the options that read or write a file.
  alias(
    'SimpleGit',
    '[simple-git|simple-git/promise]()',
    '[simple-git].{simpleGit,SimpleGit}()',
    '#SimpleGit.{cwd,env}()',
  ),
  sink('command', '#SimpleGit.{show,log,diff,diffSummary,checkout,rebase}(0..)', 'git'),
  sink('command', `#SimpleGit.raw?(!0=${GIT_TRANSFERS})?(!0.0=${GIT_TRANSFERS})(0..)`, 'git'),

  alias('SshClient', '[ssh2]()', '[ssh2].Client()', '#SshClient.{on,once,connect}()'),
  sink('command', '#SshClient.exec(0)'),
  sink('command', '[ssh2-promise]().{exec,spawn}(0)'),
  sink('command', '[node-ssh].NodeSSH().{exec,execCommand}(0)'),

  quoter('[shell-quote].quote', 'command', '(0)[] -> ()'),
  quoter('[shell-escape|any-shell-escape]', 'command', '(0)[] -> ()'),
  quoter('[any-shell-escape]', 'command'),
  quoter('[shlex].quote', 'command'),
  alias('Shescape', '[shescape|shescape/stateless]', '#Shescape.Shescape()'),
  quoter('#Shescape.quote', 'command'),
  quoter('#Shescape.quoteAll', 'command', '(0)[] -> ()[]'),
  sanitizer('#Shescape.escape', 'command'),
  derived('#Shescape.escapeAll', '(0)[] -> ()[]', undefined, ['command']),
);
