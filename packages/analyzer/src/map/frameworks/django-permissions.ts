import { valueNamed } from '../../evaluate/modules.js';
import {
  NULL,
  asksNothing,
  either,
  isNull,
  isThing,
  optionsOf,
  scalar,
} from '../../evaluate/values.js';
import type { Thing, Value } from '../../evaluate/values.js';
import { isClass, libraryBases, libraryParent, ownMember, type Application } from '../framework.js';
import { Styles, type Link, type Route } from '../router.js';
import type { DjangoSettings } from './django-settings.js';

/** The library's views for signing in are open whatever the settings say. */
const OPEN_VIEWS = /^(?:ObtainAuthToken|Token\w+View|Spectacular\w+)$/;
/** The methods in which a view may choose its permissions for each request. */
const MAY_REQUIRE = ['get_permission_required', 'has_permission', 'setup', 'dispatch'];
const MAX_NESTING = 4;
const SAFE = /^(?:GET|HEAD|OPTIONS)$/;

/** No permission on a model is asked of a reader, unless a map of the application's says so. */
function asksOfModel(map: Value | undefined, verb: string): boolean {
  if (!map) return !SAFE.test(verb);
  return !(isThing(map) && asksNothing(map.fields?.get(verb)));
}

/** Django's `PermissionRequiredMixin` lets anyone in when the view requires an empty list. */
export function requiresNothing(app: Application, type: Thing, given: Value | undefined): boolean {
  const required = given ?? ownMember(app, type, 'permission_required');
  return (
    required?.is === 'list' &&
    asksNothing(required) &&
    MAY_REQUIRE.every((name) => !ownMember(app, type, name))
  );
}

/** What a permission of the REST framework runs. A list is all of its items, and options are any. */
function checkOf(
  app: Application,
  permission: Value,
  verb: string,
  site: number,
  depth: number,
): Value {
  const { m } = app;
  if (permission.is === 'scalar' || depth > MAX_NESTING) return NULL;
  const inner = (one: Value): Value => checkOf(app, one, verb, site, depth + 1);
  if (permission.is === 'either') return either(permission.options.map(inner));
  if (permission.items) return m.list(permission.items.map(inner));
  const self = isClass(permission) ? m.apply(permission, [], { site }) : permission;
  const method = permission.library ? undefined : m.member(self, 'has_permission');
  if (method && (method.is === 'function' || isNull(method))) return method;
  // A class that adds only checks on a record is what it inherits from.
  const type =
    self.is === 'object'
      ? m.member(self, 'constructor')
      : (permission.library?.call?.callee ?? permission);
  const known = libraryParent(type);
  if (!known || !/^Django\w+Permissions/.test(known.label)) return known ?? permission;
  const map = isClass(type) ? ownMember(app, type, 'perms_map') : undefined;
  const name = asksOfModel(map, verb)
    ? 'IsAdminUser'
    : known.label.endsWith('AnonReadOnly')
      ? 'AllowAny'
      : 'IsAuthenticated';
  return valueNamed(m, `rest_framework.permissions.${name}`, site);
}

export function permissionLinks(
  app: Application,
  classes: Value | undefined,
  verb: string,
  site: number,
): Link[] {
  const nameOf = (one: Value): string =>
    optionsOf(one)
      .map((at) =>
        isThing(at)
          ? (at.items?.map((part) => (isThing(part) ? part.label : '')).join(' & ') ?? at.label)
          : '',
      )
      .join(' | ');
  const all =
    classes?.is === 'list' ? (classes.items ?? []) : classes && !isNull(classes) ? [classes] : [];
  return all.map((one) => ({
    value: checkOf(app, one, verb, site, 0),
    style: Styles.permission,
    site,
    name: nameOf(one),
  }));
}

/** The permissions of one action of a view. `given` are those that its route or its decorator names. */
export function permissionsOf(
  app: Application,
  settings: DjangoSettings,
  { type, fields = {} }: NonNullable<Route['view']>,
  verb: string,
  site: number,
  given?: Value,
): Link[] {
  const { m } = app;
  const isOpen = libraryBases(type).some((base) => OPEN_VIEWS.test(base));
  const classes =
    given ??
    ownMember(app, type, 'permission_classes') ??
    m.list(isOpen ? [] : settings.defaultPermissions(site));
  const choose = ownMember(app, type, 'get_permissions');
  if (!choose) return permissionLinks(app, classes, verb, site);
  const self = m.instanceOf(type).partial().set('permission_classes', classes);
  self.set('request', m.make('unknown').set('method', scalar(verb)));
  for (const [name, value] of Object.entries(fields)) self.set(name, value);
  // `super().get_permissions()` makes one of each class that is set by then.
  const chosen = optionsOf(m.apply(choose, [], { self, site })).map((one) =>
    one.is === 'list' ? one : m.member(self, 'permission_classes'),
  );
  const options = chosen.flatMap(optionsOf);
  const all = options.length > 1 ? m.list([{ is: 'either', options }]) : options[0];
  return permissionLinks(app, all, verb, site);
}
