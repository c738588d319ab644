import type { Machine } from '../../evaluate/machine.js';
import { flatten, isThing, option, scalar, stringOf, textOf } from '../../evaluate/values.js';
import type { Call, Thing, Value } from '../../evaluate/values.js';
import { isClass, pathsOf, type Application } from '../framework.js';
import { joinPaths } from '../paths.js';
import { declaredWith } from './nest-declarations.js';

const MAX_LENGTH = 500;

/** The prefix that `RouterModule` gives each module. */
export function modulePaths(
  m: Machine,
  routes: Value | undefined,
  before: string,
  paths: Map<Value, string>,
): void {
  for (const route of flatten(routes)) {
    m.spend(1);
    const path = isClass(route) ? before : `${before}/${textOf(m.member(route, 'path'))}`;
    paths.set(isClass(route) ? route : m.member(route, 'module'), path);
    if (route.is === 'object' && path.length < MAX_LENGTH)
      modulePaths(m, m.member(route, 'children'), path, paths);
  }
}

/** What stands for each of a route's versions in its path. */
export function versionsOf(
  method: Thing,
  controller: Call | undefined,
  versioning: Call | undefined,
): string[] {
  const style = versioning && option(versioning, 'type');
  if (!versioning || (isThing(style) && style.label !== 'URI')) return [''];
  const version =
    declaredWith(method, 'Version')[0]?.values[0] ??
    (controller && option(controller, 'version')) ??
    option(versioning, 'defaultVersion');
  const letter = stringOf(option(versioning, 'prefix') ?? scalar('v')) ?? '';
  return version
    ? flatten(version).map((one) => (one.is === 'scalar' ? letter + textOf(one) : ''))
    : [''];
}

/** The paths of a method below its module, with neither the global prefix nor a version. */
export function ownPaths(
  app: Application,
  start: string,
  controller: Call | undefined,
  method: Call,
): string[] {
  const first =
    controller?.values[0]?.is === 'object' ? option(controller, 'path') : controller?.values[0];
  return pathsOf(app, first).flatMap((one) =>
    pathsOf(app, method.values[0]).map((last) => joinPaths([start, one, last])),
  );
}
