/** The programs that read an argument as a script, as the values of a condition in a route. */
export const SHELLS = 'sh|bash|zsh|/bin/sh|/bin/bash|cmd|cmd.exe|powershell';
