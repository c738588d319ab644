import { alias, inert, rows, sink } from '../rows.js';

// What `superValidate` gives depends on its schema, so `validation/superforms.ts` reads that call.
export const superforms = rows(
  alias('Superforms', '[sveltekit-superforms|sveltekit-superforms/server]'),
  inert('#Superforms.{actionResult,message,setMessage,setError,fail,withFiles,removeFiles}'),
  sink('redirect', '#Superforms.actionResult?(0=redirect)(1)'),
);
