import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Application, Framework } from '../framework.js';
import { declaredCheck } from '../links.js';
import { generatedName } from '../operations.js';
import { Styles } from '../router.js';
import { fill, plainName, typeNameOf } from '../services.js';
import { readOpenApi } from './open-api-documents.js';

/** Servers of go-swagger, whose handlers are assigned as in `api.GetOrderHandler = …`. */
export function goSwagger(app: Application): Framework {
  const { m } = app;
  const { program, r } = m;

  /** A function, one that is converted, or the `Handle` of a value. */
  function handlersAt(value: number): number[] {
    const made = program.origin(value);
    const given = program.is(made, Op.Call, /HandlerFunc$/) ? program.argument(made, 0) : value;
    const functions = r.heap.functionsAt(given);
    if (functions.length > 0) return functions;
    const methods = r.types
      .typesOf(value)
      .map((type) => r.types.field(type, program.intern('Handle')));
    return methods.filter((define) => define !== NONE).map((define) => program.operand(define, 1));
  }

  function finish(): void {
    if (!app.imports('github.com/go-openapi/runtime/middleware')) return;
    const handlers = new Map<string, { fn: number; site: number }>();
    for (const site of program.nodes(Op.Store)) {
      if (!program.text(site).endsWith('Handler')) continue;
      for (const fn of handlersAt(program.operand(site, 1))) {
        const name = /^(\w+)Params$/.exec(typeNameOf(app, program.argument(fn, 0)))?.[1];
        // A scaffold sets a handler only where none has been.
        const isDefault = r.bodies.of(fn).some((at) => program.is(at, Op.Call, 'NotImplemented'));
        if (name !== undefined && !isDefault) handlers.set(plainName(name), { fn, site });
      }
    }
    for (const { prefix, operations } of handlers.size > 0 ? readOpenApi(app.files) : []) {
      // The middleware around it is not followed, so it is no root.
      const router = Object.assign(app.router('GoSwagger'), { prefix, isPlaced: true });
      for (const operation of operations) {
        const { method, path, guard } = operation;
        const { fn = NONE, site = NONE } = handlers.get(generatedName(operation)) ?? {};
        const value = fn === NONE ? undefined : m.identities.thingOf(fn);
        if (!value) continue;
        fill(app, program.argument(fn, 0), 'OperationInput');
        const chain = guard ? [declaredCheck(guard.level, guard.name, site)] : [];
        router.add({
          methods: [method],
          path,
          chain,
          handler: { value, style: Styles.bare, site },
        });
      }
    }
  }

  return { finish };
}
