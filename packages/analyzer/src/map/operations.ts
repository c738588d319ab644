import type { Thing } from '../evaluate/values.js';
import type { Application } from './framework.js';
import type { DeclaredOperation, OpenApiDocument } from './frameworks/open-api-documents.js';
import { fill, operationsOf, plainName, typeNameOf, type Operation } from './services.js';

// The handlers of servers that are generated from an OpenAPI document.

const EXCHANGE = /^(?:Context|Ctx|Request|ResponseWriter)$/;

/** The name that generators give an operation. Without an id, that is its method and its path. */
export function generatedName({ id, method, path }: DeclaredOperation): string {
  return plainName(id ?? method + path);
}

/** The methods of a service, each with its operation in the document that declares most of them. */
export function declaredOperations(
  app: Application,
  service: Thing,
  documents: readonly OpenApiDocument[],
): (DeclaredOperation & Operation & Pick<OpenApiDocument, 'prefix'>)[] {
  const methods = new Map(operationsOf(app, service).map((one) => [plainName(one.name), one]));
  const matched = documents.map(({ operations, prefix }) => {
    app.m.spend(operations.length);
    return operations.flatMap((declared) => {
      // Ogen puts the method last.
      const reversed = plainName(declared.id ?? declared.path + declared.method);
      const method = methods.get(generatedName(declared)) ?? methods.get(reversed);
      return method ? { ...declared, ...method, prefix } : [];
    });
  });
  return matched.reduce((best, one) => (one.length > best.length ? one : best), []);
}

/** Makes input of the parameters that hold parts of the request. `other` is the type of the rest. */
export function takeParts(app: Application, parameters: readonly number[], other: string): void {
  for (const parameter of parameters) {
    const type = typeNameOf(app, parameter);
    if (EXCHANGE.test(type)) continue;
    fill(app, parameter, /(?:Params|RequestObject)$/.test(type) ? 'OperationInput' : other);
  }
}
