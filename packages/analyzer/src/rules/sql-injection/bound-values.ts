import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Sink } from '../../resolve/library-uses.js';
import type { Resolution } from '../../resolve/resolution.js';
import type { RuleContext } from '../../rule-context.js';
import { settingsNamed } from '../shared/deployment.js';
import { imports } from '../shared/library-facts.js';
import { SECRET_FIELD, objectPolicy } from '../shared/object-input.js';
import { givenAs } from '../shared/sinks.js';

/** The slots of pg-promise that take a value with no quotes: `$1:raw`, `${name^}`, `$1:value`. */
const RAW_SLOT = /\$(?:(\d+)|[{(<[/]\s*([\w.]+))(?:\^|:raw)/g;
const UNQUOTED_SLOT = /(?<!'[%_]?)\$(?:(\d+)|[{(<[/]\s*([\w.]+))(?:#|:value)/g;

function queryOf({ program, constants }: Resolution, { site }: Sink): string {
  return constants.template(program.argument(site, 0));
}

/** The values that a query's own text asks to be put in as they are. */
export function rawValues(r: Resolution): Sink[] {
  const { program, constants } = r;
  return givenAs(r, 'formatted-values').flatMap((sink) => {
    const query = queryOf(r, sink);
    return [...query.matchAll(RAW_SLOT), ...query.matchAll(UNQUOTED_SLOT)].map(
      ([, position, name]) => {
        const isList = program.op(constants.definition(sink.node)) === Op.Array;
        const fields = name?.split('.') ?? (isList ? [`${Number(position) - 1}`] : []);
        return { ...sink, steps: fields.map((field) => program.intern(field)) };
      },
    );
  });
}

/** Whether the driver writes an object as `key = value`, if that is known. mysql2 stopped in 3.17. */
function expandsObjects(r: Resolution, { site }: Sink): boolean | undefined {
  const { program, versions, constants } = r;
  const isSwitchedOff = settingsNamed(program, /^stringifyObjects$/).some(
    ({ value }) => constants.text(value) !== 'false',
  );
  if (isSwitchedOff) return false;
  if (imports(r, /^(?:promise-)?mysql$/) || versions.isAtLeast(site, 'mysql2', 3) === false)
    return true;
  return versions.isAtLeast(site, 'mysql2', 3, 17) === false ? undefined : false;
}

/** `password = ?` with the value `{ password: 1 }` compares the column with itself. */
export async function reportObjectValues(cx: RuleContext): Promise<void> {
  const { r } = cx;
  const search = cx.search(objectPolicy(r));
  for (const sink of givenAs(r, 'expanded-values')) {
    const list = r.constants.definition(sink.node);
    const values = r.program.op(list) === Op.Array ? r.program.operands(list) : [sink.node];
    const texts = queryOf(r, sink).split(/\?\??/);
    for (const [at, before] of texts.slice(0, -1).entries()) {
      const column = /(\w+)`?\s*=\s*$/.exec(before.slice(-80))?.[1];
      const node = values[at] ?? NONE;
      const isTest = /\bwhere\b/i.test(texts.slice(0, at + 1).join());
      if (column === undefined || node === NONE || !isTest) continue;
      await cx.pause();
      const flow = cx.flowInto(search, { node });
      const expands = flow && expandsObjects(r, sink);
      if (!flow || expands === false) continue;
      const lead = cx.leadOf(flow, node, {
        reaches: `is bound to the test of ${column}, where the driver writes an object as SQL`,
        note: 'an object here becomes `key = value`',
        payload: JSON.stringify({ [column]: 1 }),
      });
      const isGrave = SECRET_FIELD.test(column) || /^\s*delete\b/i.test(texts[0] ?? '');
      const asked = isGrave
        ? []
        : [`Does matching any ${column} give the sender more than naming one?`];
      if (!expands) asked.push('Is the installed mysql2 older than 3.17?');
      cx.report({ ...lead, questions: [...(lead.questions ?? []), ...asked] });
    }
  }
}
