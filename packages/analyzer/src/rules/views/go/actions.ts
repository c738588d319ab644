/** A place where a template writes a field of its data. */
export interface Output {
  start: number;
  end: number;
  /** `*` is any element. */
  fields: string[];
  /** The function that the field is handed to first. */
  through: string | undefined;
}

export interface Actions {
  outputs: Output[];
  /** The templates that it hands all its data to. */
  includes: string[];
  defines: string[];
}

type Fields = string[] | undefined;

const MAX_ACTION = 400;
const MAX_FIELDS = 5;
const CHAIN = /^(\$\w*)?((?:\.\w+)*|\.)$/;
const NAMING = /^(template|block|define) "([^"]+)" ?(.*)$/;
const OPENING = /^(?:else )?(if|with|range) (?:(?:\$\w+, ?)?(\$\w+) ?:= ?)?(.*)$/;
const ASSIGNING = /^(\$\w+) ?:?= ?(.*)$/;
/** `.Name`, `safe .Name` or `.Name | safe`. */
const WRITING = /^(?:(\w+) )?([$.][\w.]*)(?: ?\| ?(\w+))?$/;

/** Each action, with one space for each run of blanks. */
function* actionsIn(text: string): Generator<{ start: number; end: number; code: string }> {
  for (let start = text.indexOf('{{'); start >= 0;) {
    const end = text.indexOf('}}', start) + 2;
    if (end < 2) return;
    const written = end - start > MAX_ACTION ? '' : text.slice(start + 2, end - 2);
    yield {
      start,
      end,
      code: written
        .replace(/^-\s|\s-$/g, '')
        .trim()
        .replace(/\s+/g, ' '),
    };
    start = text.indexOf('{{', end);
  }
}

/** What a template of Go's writes of its data. One that it defines is taken to get the same data. */
export function readActions(text: string): Actions {
  const found: Actions = { outputs: [], includes: [], defines: [] };
  const dots: Fields[] = [[]];
  const variables = new Map<string, Fields>([['$', []]]);
  const fieldsOf = (written: string): Fields => {
    const [whole, variable, chain = ''] = CHAIN.exec(written) ?? [];
    const base = variable === undefined ? dots.at(-1) : variables.get(variable);
    const fields = whole && base && [...base, ...chain.split('.').filter(Boolean)];
    return fields && fields.length <= MAX_FIELDS ? fields : undefined;
  };
  for (const { start, end, code } of actionsIn(text)) {
    const [, naming, name = '', given = ''] = NAMING.exec(code) ?? [];
    const [, opening, item, subject = ''] = OPENING.exec(code) ?? [];
    const [, variable, value = ''] = ASSIGNING.exec(code) ?? [];
    if (naming) {
      if (naming !== 'define' && fieldsOf(given)?.length === 0) found.includes.push(name);
      if (naming === 'template') continue;
      found.defines.push(name);
      dots.push(naming === 'define' ? [] : fieldsOf(given));
    } else if (opening) {
      if (code.startsWith('else') && dots.length > 1) dots.pop();
      const held = fieldsOf(subject);
      const inner = opening === 'range' ? held && [...held, '*'] : held;
      if (item) variables.set(item, inner);
      dots.push(opening === 'if' ? dots.at(-1) : inner);
    } else if (code === 'end' || code === 'else') {
      if (dots.length > 1) dots.pop();
      if (code === 'else') dots.push(dots.at(-1));
    } else if (variable) variables.set(variable, fieldsOf(value));
    else {
      const [, before, written = '', after] = WRITING.exec(code) ?? [];
      const fields = before && after ? undefined : fieldsOf(written);
      if (fields) found.outputs.push({ start, end, fields, through: before ?? after });
    }
  }
  return found;
}
