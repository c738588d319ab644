import { textOf } from '../../evaluate/values.js';
import {
  VERBS,
  each,
  methodsOf,
  type Application,
  type Framework,
  type Method,
} from '../framework.js';
import { asHandler, attach } from '../http-handlers.js';

export const UPPER_VERBS: readonly string[] = VERBS.map((verb) => verb.toUpperCase());

/** julienschmidt/httprouter. */
export function httpRouter(app: Application): Framework {
  const named: Method = (router, { values: [verb, path, value], site }) =>
    void attach(app, router, { methods: methodsOf(verb), path: textOf(path), value, site });
  return {
    routers: {
      HttpRouter: {
        new: (_, { self }) => asHandler(app, self),
        ...each(
          UPPER_VERBS,
          (verb): Method =>
            (router, { values: [path, value], site }) =>
              void attach(app, router, { methods: [verb], path: textOf(path), value, site }),
        ),
        ...each('Handle Handler HandlerFunc', () => named),
      },
    },
  };
}
