import { parameterType, pathOf, type Names } from './shapes.js';
import { lastName, type Syntax } from './syntax.js';

const PACKAGES = ['http', 'gin', 'echo', 'fiber', 'app'];
const WRITER = 'net/http.ResponseWriter';
const CONTEXT =
  /\/(?:gin|echo(?:\/v\d+)?)\.Context$|\/fiber(?:\/v\d+)?\.Ctx$|\/hertz\/pkg\/app\.RequestContext$/;
const SENDS =
  /^(?:\w*JSON\w*|XML|YAML|HTML|String|Data|Blob|File\w*|Render|Redirect|NoContent|Send\w*|AbortWith\w+|Write|WriteHeader)$/;
const HELPER_SENDS = /resp|reply|render|write|send|json|succe|result|^ok|err|fail/i;
const HELPER_REFUSES = /err|fail|badrequest|forbidden|unauthori|notfound/i;
/** It only notes the error, or asks about it. */
const KEEPS = /^(?:set|add|with|is|has|get|record|flash)(?![a-z])|^new(?!Encoder)|Flash/;
const LOGS = /log|trace|metric|sentry|span/i;
const ERROR_STATUS =
  /^[45]\d\d$|\.Status(?!OK|Created|Accepted|No(?:Content|tModified|nAuth)|Partial|Multi|Moved|Found|SeeOther|\w+Redirect|Continue|Switching|Reset|Code)[A-Z]/;
const MAX_LINKS = 4;
const MAX_ARGUMENTS = 6;

export interface Reply {
  /** The parameter that is answered. */
  to: string;
  /** It says that the request has failed. */
  refuses: boolean;
}

export function mayReply({ imports }: Names): boolean {
  return PACKAGES.some((name) => imports.has(name));
}

/** How a call answers a request: by a method of a handler's parameter, or by handing that on. */
export function replyOf(call: Syntax, names: Names): Reply | undefined {
  const name = lastName(call);
  const given = call.list('arguments').slice(0, MAX_ARGUMENTS);
  let receiver = call.parts[0]?.parts[0];
  const values = [...given];
  for (let links = 0; receiver?.type === 'call_expression' && links < MAX_LINKS; links++) {
    values.push(...receiver.list('arguments').slice(0, 1));
    receiver = receiver.parts[0]?.parts[0];
  }
  const hasErrorStatus = values.some((value) => ERROR_STATUS.test(pathOf(value) ?? digits(value)));
  const typeOf = (node: Syntax | undefined): string =>
    node?.type === 'identifier' ? parameterType(call, node.text, names) : '';
  const own = typeOf(receiver);
  if (receiver && (own === WRITER || CONTEXT.test(own))) {
    const isSent = SENDS.test(name) && !name.includes('Bind');
    return isSent ? { to: receiver.text, refuses: hasErrorStatus } : undefined;
  }
  const verb = name.charAt(0).toLowerCase() + name.slice(1);
  if (KEEPS.test(verb) || (LOGS.test(pathOf(call.parts[0]) ?? '') && !hasErrorStatus))
    return undefined;
  const target = given.find((value) => {
    const type = typeOf(value);
    return (
      type === WRITER || (CONTEXT.test(type) && HELPER_SENDS.test(name) && !name.includes('Bind'))
    );
  });
  return target && { to: target.text, refuses: hasErrorStatus || HELPER_REFUSES.test(name) };
}

const digits = (node: Syntax): string => (node.type === 'int_literal' ? node.text : '');
