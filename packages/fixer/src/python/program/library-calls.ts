import { calleeOf } from './imports.js';
import { calledName, keyword, positionals, receiverOf, type Node } from './syntax.js';

/** What the result of a call of the standard library or a framework is made of. */
export type Result =
  | { is: 'plain' | 'foreign' | 'request' | 'unknown' }
  /** `kept`, or a piece of it, perhaps with `added` somewhere in the middle. */
  | { is: 'kept' | 'field'; kept: Node | undefined; added?: Node | undefined }
  | { is: 'path'; segments: Node[] };

export const REQUEST = /^(self\.|flask\.)?(request|req)\b/;
/** What the server, and not the client, puts on a request. */
export const SERVER_SIDE = /^[\w.]*\b(request|req)\.(user|app|state|session|auth)\b/;
/** These give an address on the site itself, whatever their arguments. */
export const OWN_ROUTE =
  /^(url_for|url_path_for|reverse|reverse_lazy|reverse_url|get_absolute_url)$/;

const PLAIN =
  /^(int|float|bool|len|round|abs|decimal\.Decimal|uuid\.\w+|time\.time|secrets\.token_hex)$/;
const KEEPS_ARGUMENT =
  /^(str|list|dict|sorted|json\.loads|urllib\.parse\.unquote(_plus)?|base64\.\w*b64decode|os\.fspath|os\.path\.(normpath|normcase|abspath|realpath|dirname|splitext|split))$/;
const KEEPS_RECEIVER =
  /^([lr]?strip|lower|upper|title|casefold|capitalize|decode|r?split|splitlines|remove(pre|suf)fix|get|getlist|pop|items|keys|values|copy|dict|model_dump|read|resolve|absolute|as_posix)$/;
const JOINS = /^(os\.path\.join|posixpath\.join|pathlib\.(Pure)?(Posix)?Path)$/;
/** Input picks a record, and is not what the record holds. */
const LOOKS_UP =
  /\.(objects|query|session)\b|\b(get_object_or_404|fetch(one|all)|find_one|execute)$/;
const TORNADO_ARGUMENT = /^self\.get_(query_|body_)?arguments?$/;

export function resultOf(call: Node): Result {
  const [callee, name, receiver] = [calleeOf(call), calledName(call), receiverOf(call)];
  const [written = '', given] = [call.field('function')?.text, positionals(call)];
  if (PLAIN.test(callee) || name === 'hexdigest' || keyword(call, 'type')?.text === 'int')
    return { is: 'plain' };
  if (KEEPS_ARGUMENT.test(callee)) return { is: 'kept', kept: given[0] };
  if (JOINS.test(callee)) return { is: 'path', segments: given };
  if (callee === 're.sub') return { is: 'kept', kept: given[2], added: given[1] };
  if (OWN_ROUTE.test(name) || SERVER_SIDE.test(written)) return { is: 'foreign' };
  if (LOOKS_UP.test(written) && !REQUEST.test(written)) return { is: 'foreign' };
  if (TORNADO_ARGUMENT.test(written)) return { is: 'request' };
  if (!receiver) return { is: 'unknown' };
  if (name === 'joinpath') return { is: 'path', segments: [receiver, ...given] };
  if (name === 'replace') return { is: 'kept', kept: receiver, added: given[1] };
  if (name === 'join') return { is: 'kept', kept: given[0], added: receiver };
  if (REQUEST.test(written) && /^[\w.]+$/.test(written)) return { is: 'request' };
  return KEEPS_RECEIVER.test(name) ? { is: 'field', kept: receiver } : { is: 'unknown' };
}

/** The `default` of `mapping.get(key, default)` and the like. */
export function defaultOf(call: Node): Node | undefined {
  const takesOne = /^(get|pop|getenv|get_(query_|body_)?argument)$/.test(calledName(call));
  // The second argument of `session.get(Model, id)` is a key.
  return takesOne && resultOf(call).is !== 'foreign'
    ? (positionals(call)[1] ?? keyword(call, 'default'))
    : undefined;
}
