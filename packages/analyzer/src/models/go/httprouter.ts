import { rows, segment } from '../rows.js';

export const httprouter = rows(
  segment('[github.com/julienschmidt/httprouter].{Params,ParamsFromContext}().ByName()'),
);
