import { derived, quoter, rows, sanitizer, sink } from '../rows.js';
import { SHELLS } from '../shells.js';

const SPAWN = '[subprocess].{run,call,check_call,check_output,Popen}';

export const processes = rows(
  sink('command', '[os].system(0|command)'),
  sink('command', '[os].{popen,popen2,popen3,popen4}(0|cmd)'),
  sink('command', '[subprocess|commands].{getoutput,getstatusoutput}(0|cmd)'),
  sink('command', '[asyncio].create_subprocess_shell(0|cmd)'),
  sink('command', `${SPAWN}?(shell)(0|args)`),
  sink('command', `${SPAWN}?(shell)(0|args).0`),
  sink('command', `${SPAWN}?(!shell)(0|args)`, 'program'),
  sink('command', `${SPAWN}?(!shell)(0|args).0`, 'program'),
  sink('command', `${SPAWN}?(0|args.0=${SHELLS})(0|args).2`),
  sink('command', '[asyncio].create_subprocess_exec(0)', 'program'),
  sink('command', `[asyncio].create_subprocess_exec?(0=${SHELLS})(2)`),
  sink('command', '[os].{execl,execlp,execv,execvp,execve,startfile}(0)', 'program'),
  sink('command', '[pexpect].{spawn,run}(0)', 'program'),
  sink('command', '[pty].spawn(0)', 'program'),
  sink('command', '[ptyprocess|winpty].{PtyProcess,PtyProcessUnicode}.spawn(0).0', 'program'),
  sink('command', '[pexpect].spawn?(0=sh|bash|/bin/sh|/bin/bash)().sendline(0)'),
  sink('command', '[pexpect].pxssh.pxssh().sendline(0)'),
  sink('command', '[paramiko].SSHClient().invoke_shell().{send,sendall}(0)'),
  sink('command', '[paramiko].SSHClient().exec_command(0|command)'),
  sink('command', '[fabric].Connection().{run,sudo,local}(0|command)'),
  sanitizer(SPAWN),
  sanitizer('[os].{system,popen}'),
  sanitizer('[subprocess].{getoutput,getstatusoutput}'),
  quoter('[shlex|pipes].quote', 'command'),
  quoter('[shlex].join', 'command', '(0)[] -> ()'),
  // It quotes for Windows, and only what holds a space.
  derived('[subprocess].list2cmdline', '(0)[] -> ()', 'join'),
  derived('[shlex].split', '(0) -> ()', 'part'),
);
