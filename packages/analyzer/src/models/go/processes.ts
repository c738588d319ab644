import { alias, derived, quoter, rows, sanitizer, sink } from '../rows.js';

const EXEC = '[os/exec|golang.org/x/sys/execabs]';
const MCP = '[github.com/mark3labs/mcp-go/client|github.com/mark3labs/mcp-go/client/transport]';

const programs = rows(
  sink('command', `${EXEC}.Command(0)`, 'program'),
  sink('command', `${EXEC}.CommandContext(1)`, 'program'),
  sanitizer(`${EXEC}.{Command,CommandContext}`),
  derived(`${EXEC}.LookPath`, '(0) -> ()'),
  sink('command', `${EXEC}.Cmd().Path=`, 'program'),
  sink('command', `${EXEC}.Cmd().Args=`, 'words'),
  alias('StartsProcess', '[os].StartProcess', '[syscall].{Exec,ForkExec,StartProcess}'),
  sink('command', '#StartsProcess(0)', 'program'),
  sink('command', '#StartsProcess(1)', 'words'),
  sink('command', '[github.com/go-cmd/cmd].NewCmd(0)', 'program'),
  sink('command', '[github.com/go-cmd/cmd].NewCmdOptions(1)', 'program'),
  sink(
    'command',
    `${MCP}.{NewStdioMCPClient,NewStdioMCPClientWithOptions,NewStdio,NewStdioWithOptions}(0)`,
    'program',
  ),
);

const SSH = '[golang.org/x/crypto/ssh]';

const remote = rows(
  alias('SshSession', `${SSH}.Session()`, `${SSH}.{Client,Dial,NewClient}().NewSession()`),
  sink('command', '#SshSession.{Run,Start,Output,CombinedOutput}(0)'),
);

const ESCAPE = '[al.essio.dev/pkg/shellescape|github.com/alessio/shellescape]';

const words = rows(
  quoter(`${ESCAPE}.Quote`, 'command'),
  quoter(`${ESCAPE}.QuoteCommand`, 'command', '(0)[] -> ()'),
  quoter('[github.com/kballard/go-shellquote].Join', 'command', '(*) -> ()'),
  quoter('[mvdan.cc/sh/syntax].Quote', 'command'),
  {
    ...derived(
      '[github.com/google/shlex|github.com/kballard/go-shellquote|github.com/mattn/go-shellwords].{Split,Parse}',
      '(0) -> ()',
      'part',
    ),
    list: true,
  },
);

export const processes = rows(programs, remote, words);
