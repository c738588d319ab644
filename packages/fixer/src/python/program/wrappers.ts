import { isLogged } from './builders.js';
import { argumentsFor } from './parameters.js';
import type { Repository } from './repository.js';
import { bindingsIn, readsOf } from './scopes.js';
import { callTaking, clothed, parameterName, type Node } from './syntax.js';

/** The one call to which a function hands a parameter as it is, if it does no more than log it. */
export function passedOn(parameter: Node, fn: Node): { call: Node; read: Node } | undefined {
  const name = parameterName(parameter);
  const [read, other] = readsOf(name).filter((one) => !isLogged(one));
  const call = read && !other && bindingsIn(fn, name.text).length === 1 && callTaking(read);
  return call ? { call, read } : undefined;
}

/** Where a function of the repository hands on the argument that `call` gives it. */
export function throughWrapper(
  repository: Repository,
  call: Node,
  argument: Node,
): { fn: Node; parameter: Node; call: Node; read: Node } | undefined {
  const [fn, other] = repository.functionsOf(call);
  const parameter = fn
    ?.field('parameters')
    ?.children.find(
      (one) =>
        !/^(self|cls|\*.*)$/.test(one.text) && argumentsFor(call, one)?.[0] === clothed(argument),
    );
  const inner = fn && parameter && !other && passedOn(parameter, fn);
  return inner ? { fn, parameter, ...inner } : undefined;
}
