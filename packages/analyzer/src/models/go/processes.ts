import { rows, sink } from '../rows.js';

export const processes = rows(
  sink('command', '[os/exec].Command(0)', 'program'),
  sink('command', '[os/exec].CommandContext(1)', 'program'),
);
