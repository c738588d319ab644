import { alias, derived, quoter, rows, sanitizer, sink } from '../rows.js';

const SPAWN = '[subprocess].{run,call,check_call,check_output,Popen}';
const GIT = 'clone,fetch,pull,push,log,show,diff,blame,rev_list,archive,checkout,reset,grep,rebase';

export const processes = rows(
  sink('command', '[os].system(0|command)'),
  sink('command', '[os].{popen,popen2,popen3,popen4}(0|cmd)'),
  sink('command', '[subprocess|commands].{getoutput,getstatusoutput}(0|cmd)'),
  sink('command', '[asyncio].create_subprocess_shell(0|cmd)'),
  sink('command', `${SPAWN}?(shell)(0|args)`),
  sink('command', `${SPAWN}?(shell)(0|args).0`),
  sink('command', `${SPAWN}?(!shell)(0|args)`, 'program'),
  sink('command', `${SPAWN}?(!shell)(0|args).0`, 'program'),
  sink('command', '[asyncio].create_subprocess_exec(0)', 'program'),
  sink('command', '[os].{execl,execlp,execv,execvp,execve,startfile}(0)', 'program'),
  sink('command', '[pexpect].{spawn,run}(0)', 'program'),
  sink('command', '[pty].spawn(0)', 'program'),
  sink('command', '[ptyprocess|winpty].{PtyProcess,PtyProcessUnicode}.spawn(0).0', 'program'),
  sink('command', '[pexpect].spawn?(0=sh|bash|/bin/sh|/bin/bash)().sendline(0)'),
  sink('command', '[pexpect].pxssh.pxssh().sendline(0)'),
  sink('command', '[paramiko].SSHClient().invoke_shell().{send,sendall}(0)'),
  sink('command', '[paramiko].SSHClient().exec_command(0|command)'),
  sink('command', '[fabric].Connection().{run,sudo,local}(0|command)'),
  alias('GitRepo', '[git].Repo()', '[git].Repo.{init,clone_from}()'),
  alias('GitCommand', '#GitRepo.git', '[git].Git()', '[git].cmd.Git()'),
  sink('command', `#GitCommand.{${GIT}}(0..)`, 'git'),
  sanitizer(SPAWN),
  sanitizer('[os].{system,popen}'),
  sanitizer('[subprocess].{getoutput,getstatusoutput}'),
  quoter('[shlex|pipes].quote', 'command'),
  quoter('[shlex].join', 'command', '(0)[] -> ()'),
  // It quotes for Windows, and only what holds a space.
  derived('[subprocess].list2cmdline', '(0)[] -> ()', 'join'),
  derived('[shlex].split', '(0) -> ()', 'part'),
);
