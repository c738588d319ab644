import { z } from 'zod';
import type { OtherFiles } from '../../program/other-files.js';
import { VERBS } from '../framework.js';
import { readDocument } from './documents.js';

const DOCUMENT = /^[\s{]*["']?(?:openapi|swagger)["']?\s*:/m;

const text = z.string().optional().catch(undefined);
const security = z
  .array(z.record(z.string(), z.array(z.unknown()).catch([])))
  .optional()
  .catch(undefined);
const holders = {
  'x-openapi-router-controller': text,
  'x-swagger-router-controller': text,
  'x-eov-operation-handler': text,
};
const operationSchema = z.object({
  ...holders,
  operationId: text,
  'x-eov-operation-id': text,
  security,
});
const documentSchema = z.object({
  basePath: text,
  servers: z.array(z.object({ url: z.string() })).catch([]),
  security,
  paths: z.record(z.string(), z.looseObject(holders).catch({})),
});

export interface DeclaredOperation {
  method: string;
  path: string;
  id: string | undefined;
  /** The module or the class that holds its handler. */
  holder: string | undefined;
  /** What its `security` asks of a caller. */
  guard: { level: 'user' | 'role'; name: string } | undefined;
}

export interface OpenApiDocument {
  file: string;
  prefix: string;
  operations: DeclaredOperation[];
}

function operationsOf(document: z.output<typeof documentSchema>): DeclaredOperation[] {
  return Object.entries(document.paths).flatMap(([path, item]) =>
    VERBS.flatMap((verb) => {
      const operation = operationSchema.safeParse(item[verb]).data;
      if (!operation) return [];
      const holder = [operation, item]
        .flatMap((at) => Object.keys(holders).map((key) => (at as Record<string, unknown>)[key]))
        .find((one) => typeof one === 'string');
      // An empty requirement among others makes them all optional.
      const required = (operation.security ?? document.security ?? []).map((one) =>
        Object.entries(one),
      );
      const isGuarded = required.length > 0 && required.every((one) => one.length > 0);
      const hasScopes = required.every((one) => one.some(([, scopes]) => scopes.length > 0));
      const name = `security: ${required[0]?.[0]?.[0] ?? ''}`;
      return {
        method: verb.toUpperCase(),
        path,
        id: operation['x-eov-operation-id'] ?? operation.operationId,
        holder,
        guard: isGuarded ? { level: hasScopes ? 'role' : 'user', name } : undefined,
      };
    }),
  );
}

/** The OpenAPI and Swagger documents of the repository. */
export function readOpenApi(files: OtherFiles): OpenApiDocument[] {
  return files.paths.flatMap((file) => {
    if (!/\.(?:ya?ml|json)$/.test(file) || /lock|node_modules/.test(file)) return [];
    const document = readDocument(files.read(file), DOCUMENT, documentSchema);
    if (!document) return [];
    const prefix =
      document.basePath ?? document.servers[0]?.url.replace(/^(?:\w+:)?\/\/[^/]*/, '') ?? '';
    return { file, prefix, operations: operationsOf(document) };
  });
}
