import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../resolve/resolution.js';
import type { Marked } from './registered.js';

/** The fields that hold a value, or the call around it, innermost first. */
function holderNames({ program, uses }: Resolution, value: number): string[] {
  const names: string[] = [];
  for (let at = value, hops = 0; at !== NONE && hops < 8; hops++) {
    const users = uses.of(at);
    const write = users.find(
      (user) =>
        (program.op(user) === Op.Define || program.op(user) === Op.Store) &&
        program.operand(user, 1) === at,
    );
    if (write !== undefined) names.push(program.text(write));
    at =
      write === undefined
        ? (users.find((user) => program.op(user) === Op.Read || program.isCall(user)) ?? NONE)
        : program.origin(program.operand(write, 0));
  }
  return names;
}

/** The name or the path that a call gives its handler: `add('a', f)`, `add({ name: 'a', f })` or `@add('a')`. */
function givenName(
  { program, constants, calls, language }: Resolution,
  site: number,
  isFirst: boolean,
): string | undefined {
  const decorator = program.origin(program.operand(site, 0));
  const call = program.op(decorator) === Op.Call ? decorator : site;
  const options = [...program.arguments(call), program.keywords(call)].flatMap((at) =>
    constants.fieldValues(at, program.intern(language.isTyped ? 'Name' : 'name')),
  );
  // `queue.process(f)` works off the queue that was named where it was made.
  const queue =
    program.spelling(call) === 'process' ? constants.definition(program.operand(call, 1)) : NONE;
  // `AddTool(NewTool("a"), f)`.
  const given = constants.definition(program.argument(call, 0));
  const [made = given] = program.returns(calls.targets.get(given)[0]?.fn ?? NONE);
  const maker = language.isTyped ? constants.definition(made) : queue;
  const first = !isFirst ? [] : program.isCall(maker) ? [call, maker] : [call];
  return [
    ...options,
    ...first
      .map((at) => program.argument(at, 0))
      .filter((at) => program.op(at) !== Op.Number && !program.is(at, Op.Literal, 'null')),
  ]
    .map((at) => constants.text(at))
    .find(Boolean);
}

/** What the senders of requests or jobs call a handler. Nothing for a method that is no handler. */
export function handlerName(r: Resolution, { site, node, kind }: Marked): string | undefined {
  const { program } = r;
  const fields = holderNames(r, node).filter(
    (name) => !/^(?:resolve|default|fields|execute|exports|Resolve|Fields|Handler)$/.test(name),
  );
  const [last = '', holder] = program.text(node).split('.').reverse();
  const own = (/^(?:[rR]esolve|execute)$/.test(last) ? '' : last) || (fields[0] ?? '');
  // A namespace of Socket.IO has other methods too.
  if (kind === 'socket' && program.spelling(site) === '__init_subclass__')
    return /^(?:on_|(?=receive(?:_json)?$))(\w+)/.exec(own)?.[1];
  // An action of Sails is named by its file.
  const action = /api\/controllers\/(.*)\.\w+$/.exec(program.moduleOf(node).path)?.[1];
  if (own === 'fn' && action !== undefined) return action;
  if (kind !== 'graphql')
    return (
      (site === NONE
        ? undefined
        : givenName(r, site, kind !== 'job' || !r.language.hasPythonObjects)) ??
      ((kind === 'job' || r.language.isTyped) && holder ? `${holder}.${own}` : own)
    );
  // Graphene's types have other methods too.
  if (program.spelling(site) === '__init_subclass__') {
    if (/^(?:mutate|mutate_and_get_payload)$/.test(own)) return `Mutation.${holder ?? ''}`;
    return own.startsWith('resolve_')
      ? `${holder ?? ''}.${own.slice('resolve_'.length)}`
      : undefined;
  }
  const decorator =
    program.flag(site) & Flag.Decorates ? program.origin(program.operand(site, 0)) : site;
  const made = r.constants.definition(program.operand(decorator, 1));
  const isBound = /^(?:set_)?field$/.test(program.spelling(decorator)) && program.isCall(made);
  const names = isBound
    ? [r.constants.text(program.argument(made, 0)) ?? program.spelling(made).replace(/Type$/, '')]
    : [program.spelling(decorator), ...fields, holder ?? ''];
  const type =
    names.find((name) => /^(?:Query|Mutation|Subscription)$/.test(name)) ??
    (isBound ? names[0] : (holder ?? fields[1]));
  return [type, (isBound ? givenName(r, site, true) : undefined) ?? own].filter(Boolean).join('.');
}
