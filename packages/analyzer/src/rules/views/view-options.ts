import type { Sink } from '../../resolve/library-uses.js';
import type { Resolution } from '../../resolve/resolution.js';
import type { RuleContext } from '../../rule-context.js';
import { appSettings, imports } from '../shared/library-facts.js';
import { objectPolicy } from '../shared/object-input.js';
import { givenAs } from '../shared/sinks.js';

// Express hands a view's data to the engine as its options too.

const SETTINGS = { 'view options': { client: 1, escapeFunction: 'process.exit(1)' } };
/** From this version on, EJS takes no options from the data. */
const EJS_SAFE = 7;

const usesHandlebars = (r: Resolution): boolean =>
  imports(r, /^(?:express-)?(?:hbs|handlebars)$/) ||
  appSettings(r, 'view engine').some((name) => /hbs|handlebars/.test(name ?? ''));

/** Engines for Handlebars read the file that the field `layout` names. */
export function layouts(r: Resolution): Sink[] {
  const sinks = givenAs(r, 'view-options');
  if (sinks.length === 0 || !usesHandlebars(r)) return [];
  return sinks.map((sink) => ({ ...sink, steps: [r.program.intern('layout')] }));
}

/** Unless the code names another engine, it is taken to be EJS, which compiles some of its options. */
function compilesOptions(r: Resolution, node: number): boolean {
  const engines = appSettings(r, 'view engine');
  const isEjs =
    engines.includes('ejs') ||
    imports(r, /^ejs\b/) ||
    (engines.length === 0 && !imports(r, /nunjucks/));
  return isEjs && r.versions.isAtLeast(node, 'ejs', EJS_SAFE) !== true;
}

export async function reportViewOptions(cx: RuleContext): Promise<void> {
  const { r } = cx;
  const search = cx.search(objectPolicy(r));
  const steps = [r.program.intern('settings')];
  for (const { node } of givenAs(r, 'view-options')) {
    await cx.pause();
    const flow = cx.flowInto(search, { node, steps });
    if (!flow || !compilesOptions(r, node)) continue;
    const lead = cx.leadOf(flow, node, {
      reaches: 'sets the options of a template engine, which compiles them as code',
      note: 'Express hands these to the engine as its options',
      payload: JSON.stringify(SETTINGS),
    });
    cx.report(lead);
  }
}
