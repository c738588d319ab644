import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Sink } from '../../../resolve/library-uses.js';
import type { Resolution } from '../../../resolve/resolution.js';
import { isOpen } from '../../../resolve/selection.js';

/** A place where Python code fills a template. */
export interface Rendering {
  site: number;
  /** The template's name, or with `isSource` its text. */
  template: number;
  isSource: boolean;
  /** The objects whose fields the template reads. */
  data: number[];
  /** Flask goes by the extension of the name. */
  escapes: boolean | 'by-extension';
  /** What switches escaping off. */
  setting?: Setting | undefined;
  /** The class-based view, which also gives the template the rows of its model. */
  view?: number;
}

export interface Setting {
  node: number;
  /** The code says so, and does not only leave Jinja's default. */
  isWritten: boolean;
}

const MAILS =
  /^_?send\w*mail|^mail_|^Email(?:Message|MultiAlternatives)$|^MIMEText$|^attach_alternative$/;

const isOff = ({ constants }: Resolution, node: number): boolean =>
  /^(?:false|null|0)$/.test(constants.text(node) ?? '');

/** The values that a class or its ancestors give a name. */
export function membersOf({ program, constants }: Resolution, fn: number, name: string): number[] {
  return [fn, program.operand(fn, 0)].flatMap((at) => constants.field(at, name));
}

/** The setting that switches escaping off in the framework's own environment. */
function frameworkSetting(r: Resolution, sinks: readonly Sink[]): Setting | undefined {
  const { program } = r;
  const given = sinks.find(({ row, node }) => row.variety === 'autoescape' && isOff(r, node));
  if (given) return { node: given.node, isWritten: true };
  const name = program.intern('autoescape');
  for (const node of program.nodes(Op.Store, Op.Define)) {
    if (program.name(node) !== name || !isOff(r, program.operand(node, 1))) continue;
    const holder = program.operand(node, 0);
    const isOfApp =
      program.op(node) === Op.Store
        ? program.is(holder, Op.Member, /^(?:jinja_env|jinja_options|env)$/)
        : isOptions(r, holder);
    if (isOfApp && !isEnvironment(r, r.constants.definition(holder)))
      return { node, isWritten: true };
  }
  return undefined;
}

/** Whether Flask is told to escape every template, whatever its extension. */
function escapesAll(r: Resolution): boolean {
  const { program, constants } = r;
  const name = program.intern('autoescape');
  return program.nodes(Op.Store, Op.Define).some((node) => {
    if (program.name(node) !== name || constants.text(program.operand(node, 1)) !== 'true')
      return false;
    const holder = program.operand(node, 0);
    return /^jinja_(?:env|options)$/.test(program.text(holder)) || isOptions(r, holder);
  });
}

/** Whether an object is written out as Django's `OPTIONS` or as Flask's `jinja_options`. */
function isOptions({ program, uses }: Resolution, object: number): boolean {
  const write = uses.of(object).find((at) => program.operand(at, 1) === object);
  return write !== undefined && /^(?:OPTIONS|jinja_options)$/.test(program.text(write));
}

function isEnvironment({ program, calls }: Resolution, node: number): boolean {
  return (
    program.isCall(node) && /Environment$/.test(program.spelling(node)) && !calls.targets.has(node)
  );
}

/** The setting of a `jinja2.Environment()` or `Template()`, if it leaves escaping off. */
function ownSetting(r: Resolution, call: number): Setting | undefined {
  const { program, constants } = r;
  const values = [program.keywords(call), call]
    .filter((at) => at !== NONE)
    .flatMap((at) => constants.field(at, 'autoescape'));
  const [node] = values;
  if (node !== undefined)
    return values.every((at) => isOff(r, at)) ? { node, isWritten: true } : undefined;
  return isOpen(program, call) ? undefined : { node: call, isWritten: false };
}

/** The arguments of a call that may hold a template's data. */
function dataOf({ program }: Resolution, site: number, after: number = NONE): number[] {
  const given = program.arguments(site);
  const named = ['context', 'dictionary'].map((name) => program.keyword(site, name));
  return [...given.slice(given.indexOf(after) + 1), ...named, program.keywords(site)]
    .filter((node) => node !== NONE)
    .map((node) => {
      const origin = program.origin(node);
      const isWrapped =
        program.isCall(origin) && /^(?:Request)?Context$/.test(program.spelling(origin));
      return isWrapped ? (program.arguments(origin).at(-1) ?? node) : node;
    })
    .filter((node) => !/^req(?:uest)?$/.test(program.text(node)));
}

/** A helper that is told which template to fill stands for a rendering at each of its callers. */
function atCallers(r: Resolution, rendering: Rendering): Rendering[] {
  const { program, calls } = r;
  const parameter = program.origin(rendering.template);
  if (program.op(parameter) !== Op.Parameter) return [rendering];
  return calls.callers.get(program.owner(parameter)).map(({ site }) => {
    const template = calls.argumentFor(site, parameter);
    return { ...rendering, site, template, data: dataOf(r, site, template) };
  });
}

/** Whether a call gives a text for any use, or one that is then tidied as a line of text is. */
export function givesText({ program, uses }: Resolution, { site }: Rendering): boolean {
  const isTidied = uses.of(site).some((user) => /^(?:strip|splitlines)$/.test(program.text(user)));
  return isTidied || program.spelling(site) === 'render_to_string';
}

/** Whether what a call renders is handed to a call that makes or sends a mail, where no script runs. */
export function isMailed({ program, uses }: Resolution, site: number): boolean {
  const mails = (user: number): boolean => program.is(user, Op.Call, MAILS);
  return uses.some([site], [Op.Read, Op.Define, Op.Object], mails);
}

export function findRenderings(r: Resolution, sinks: readonly Sink[]): Rendering[] {
  const { program, constants } = r;
  const framework = frameworkSetting(r, sinks);
  const ofFlask = !framework && (escapesAll(r) || 'by-extension');
  const usual = { isSource: false, escapes: !framework, setting: framework };
  const loaders = new Map(
    sinks
      .filter(({ row }) => /^(?:loaded|bare)-/.test(row.variety ?? ''))
      .map((at) => [at.site, at]),
  );
  const loaded = (site: number, { site: load, node: template, row }: Sink): Rendering => {
    const maker =
      row.variety === 'bare-source' ? load : constants.definition(program.operand(load, 1));
    const setting = maker === load || isEnvironment(r, maker) ? ownSetting(r, maker) : framework;
    const isSource = row.variety !== 'loaded-name';
    return { site, template, isSource, data: dataOf(r, site), escapes: !setting, setting };
  };
  const of = ({ site, node, row }: Sink): Rendering[] => {
    const plain = { ...usual, site, template: node, data: dataOf(r, site, node) };
    switch (row.variety) {
      case 'name':
        return [plain];
      case 'flask-name':
        return [{ ...plain, escapes: ofFlask }];
      case 'source':
        return [{ ...plain, isSource: true }];
      case 'decorated': {
        const template = program.argument(program.origin(program.operand(site, 0)), 0);
        return [{ ...plain, template, data: [...program.returns(program.origin(node))] }];
      }
      case 'class': {
        const data = [
          ...membersOf(r, node, 'get_context_data').flatMap((fn) =>
            program.returns(program.origin(fn)),
          ),
          ...membersOf(r, node, 'extra_context'),
        ];
        return membersOf(r, node, 'template_name').map((template) => ({
          ...plain,
          template,
          data,
          view: node,
        }));
      }
      case 'loaded':
        return program
          .candidates(node)
          .flatMap((at) => loaders.get(constants.definition(at)) ?? [])
          .map((loader) => loaded(site, loader));
      default:
        return [];
    }
  };
  return sinks.flatMap(of).flatMap((rendering) => atCallers(r, rendering));
}
