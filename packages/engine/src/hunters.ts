/** The names under which the ledger keeps evidence. Reports show them. */
export const ANALYZER = 'analyzer';
export const WORKER = 'worker';
export const MODEL = 'model';
