import { derived, rows, sanitizer, sink } from '../rows.js';

export const files = rows(
  sink('path', '[os].{Open,OpenFile,Create,ReadFile,WriteFile,Remove,RemoveAll}(0)'),
  derived('[path|path/filepath].Join', '(*) -> ()', 'join-path'),
  derived('[path|path/filepath].Clean', '(0) -> ()', 'normalize'),
  sanitizer('[path|path/filepath].Base', 'path'),
);
