import { PARAMETER, readWrite, tidy } from './sql.js';

/** A parameter of a statement, by its position or its name. */
export interface Parameter {
  parameter: string;
  /** Empty where the statement does not show it. */
  column: string;
  /** It chooses rows, and is not written to one. */
  isFilter: boolean;
}

const COMPARED = /(\w{1,64})\)? ?(?:[=<>!]{1,2}|(?:not )?(?:in|i?like)) ?(?:any)?\(? ?$/i;

export function readParameters(text: string): Parameter[] {
  const statement = tidy(text.replace(/--.*|'[^']*'/g, ''));
  const assigned = readWrite(statement, () => [])?.assignments ?? [];
  const isWrite = /^(?:insert|replace|update)\b/i.test(statement);
  const filter = isWrite ? statement.search(/ where /i) : 0;
  let position = 0;
  return [...statement.matchAll(PARAMETER)].map(({ 1: percent, 2: colon, 3: number, index }) => {
    const parameter = percent ?? colon ?? `${number ? Number(number) - 1 : position++}`;
    const isFilter = filter >= 0 && index > filter;
    const compared = COMPARED.exec(statement.slice(Math.max(0, index - 80), index))?.[1];
    const written = isFilter ? undefined : assigned.find((one) => one.parameter === parameter);
    return { parameter, column: written?.column ?? compared ?? '', isFilter };
  });
}
