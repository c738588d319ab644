import { posix } from 'node:path';
import { importsOf } from '../program/imports.js';
import type { Repository } from '../program/repository.js';
import type { Node } from '../program/syntax.js';

/** The statement that answers with a 400. `«module:name»` is imported. */
export const REFUSALS = {
  flask: "«flask:abort»(400, 'WHY')",
  django: "raise «django.core.exceptions:SuspiciousOperation»('WHY')",
  fastapi: "raise «fastapi:HTTPException»(status_code=400, detail='WHY')",
  starlette: "raise «starlette.exceptions:HTTPException»(status_code=400, detail='WHY')",
  aiohttp: "raise «aiohttp:web».HTTPBadRequest(text='WHY')",
  tornado: "raise «tornado.web:HTTPError»(400, 'WHY')",
} as const;

export type Framework = keyof typeof REFUSALS;

/** The client of aiohttp, or Tornado's event loop, does not make a file part of such a server. */
const SIGNS: readonly [Framework, RegExp][] = [
  ['flask', /^flask(_restful|_restx)?\b/],
  ['django', /^(django|rest_framework)\b/],
  ['fastapi', /^fastapi\b/],
  ['starlette', /^starlette\b/],
  ['aiohttp', /^aiohttp\.web/],
  ['tornado', /^tornado(\.web\b|$)/],
];
const MANIFEST = /(^|\/)(requirements[^/]*\.txt|Pipfile|pyproject\.toml|setup\.(py|cfg))$/;
const EXTRAS = /(optional-dependencies|extras_require|poetry\.extras)[^]*/;

function importedBy(node: Node): Framework[] {
  const names = importsOf(node);
  const found = SIGNS.filter(([, sign]) => names.some((name) => sign.test(name))).map(
    ([one]) => one,
  );
  return found.filter((one) => one !== 'starlette' || !found.includes('fastapi'));
}

/** The framework that serves the request on which the input at `source` reaches `sink`. */
export function frameworkOf(
  repository: Repository,
  sink: Node,
  source: Node | undefined,
): Framework | undefined {
  const own = importedBy(sink);
  const serving = source ? importedBy(source) : [];
  const [framework, second] = serving.length > 0 ? serving : own;
  if (!framework || second) return undefined;
  if (!source || own.includes(framework)) return framework;
  // A library must not come to need the framework of a server that it only ships with.
  const [ours = [], theirs = []] = [sink, source].map(({ file }) =>
    repository.nearest(file.path, MANIFEST),
  );
  const isOneProject = posix.dirname(ours[0] ?? '') === posix.dirname(theirs[0] ?? '');
  const isExtra = ours.some((path) =>
    EXTRAS.exec(repository.read(path))?.[0].toLowerCase().includes(framework),
  );
  return isOneProject && !isExtra ? framework : undefined;
}
