import { alias, rows, same, sanitizer } from '../rows.js';

const CONTEXT = '[context|golang.org/x/net/context]';
const NARROWED =
  'WithCancel,WithCancelCause,WithTimeout,WithTimeoutCause,WithDeadline,WithoutCancel';

// A context has a field for each key. A request's own counts as changed in place, so that the rest
// of its chain sees what a middleware has added.
export const contexts = rows(
  alias(
    'Context',
    `${CONTEXT}.{Context,Background,TODO,WithValue,${NARROWED}}()`,
    '#Request.Context()',
  ),
  same(`${CONTEXT}.{WithValue,${NARROWED}}`, '(0) -> ()'),
  same(`${CONTEXT}.WithValue`, '(2) -> ()[1]'),
  same('#Context.Value', 'this[0] -> ()'),
  sanitizer('#Context.{Done,Err,Deadline}'),
  same('#Request.Context', 'this.$context -> ()'),
  same('#Request.{WithContext,Clone}', '(0) -> this.$context', 'this -> ()'),
);
