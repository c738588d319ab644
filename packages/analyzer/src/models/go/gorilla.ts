import { derived, rows, segment } from '../rows.js';

const DECODER = '[github.com/gorilla/schema|github.com/go-playground/form].{NewDecoder,Decoder}()';

export const gorilla = rows(
  { ...segment('[github.com/gorilla/mux].Vars()'), record: true },
  derived(`${DECODER}.Decode`, '(1)** -> (0)', 'decode'),
);
