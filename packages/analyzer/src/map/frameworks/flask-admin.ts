import {
  NULL,
  given,
  isThing,
  option,
  optionsOf,
  stringOf,
  textOf,
} from '../../evaluate/values.js';
import type { Call, Value } from '../../evaluate/values.js';
import { HOLE } from '../../resolve/constants.js';
import { libraryBases, methodsOf, ownMember, ownMembers } from '../framework.js';
import type { Application, Framework } from '../framework.js';
import { Styles, type Link, type Style } from '../router.js';

const ASKS: Style = { passes: 'truthy', takes: [] };

/** The pages that a view of Flask-Admin's exposes, each behind its `is_accessible`. */
export function flaskAdmin(app: Application): Framework {
  const { m } = app;
  const { program, identities } = m;

  /** The path of a view that is made at `node`, whose arguments go to the library unseen. */
  function pathOf(root: string, node: number, name: string | undefined): string {
    if (!program.isCall(node)) return `${root}/${HOLE}`;
    const keywords = identities.find(program.keywords(node), m.frame);
    const fields = isThing(keywords) ? keywords.fields : undefined;
    const [url, endpoint] = [fields?.get('url'), fields?.get('endpoint')];
    if (url) return textOf(url).startsWith('/') ? textOf(url) : `${root}/${textOf(url)}`;
    const called = name ?? program.spelling(program.argument(node, 0));
    return `${root}/${endpoint ? textOf(endpoint) : called.toLowerCase() || HOLE}`;
  }

  function add({ callee, site }: Call, view: Value, at: number): void {
    const type = optionsOf(m.member(view, 'constructor')).find(isThing);
    if (!type) return;
    const admin = callee.library?.base?.library?.call;
    const path = pathOf(
      stringOf(admin && option(admin, 'url'))?.replace(/\/$/, '') ?? '/admin',
      program.origin(program.argument(site, at)),
      libraryBases(type).some((name) => name.endsWith('ModelView')) ? undefined : type.label,
    );
    const link = (value: Value, style: Style): Link => ({ value, style, site, self: 'view' });
    const own = ownMember(app, type, '_handle_view');
    const check = own ?? ownMember(app, type, 'is_accessible');
    const chain = check ? [link(check, own ? Styles.before : ASKS)] : [];
    const router = Object.assign(app.router('FlaskRouter'), { keepsSlash: true });
    for (const method of ownMembers(app, type).values()) {
      for (const { library } of isThing(method) ? method.decorators : []) {
        if (library?.name !== 'expose' || !library.call) continue;
        router.add({
          methods: methodsOf(given(library.call, 1, 'methods')),
          path: path + (textOf(given(library.call, 0, 'url') ?? NULL) || '/'),
          chain,
          handler: link(method, Styles.declared),
          handlerType: 'FlaskHandler',
          view: { type },
        });
      }
    }
  }

  const addAll = (call: Call): Value => (
    call.values.forEach((one, at) => add(call, one, at)),
    NULL
  );
  return {
    packages: /^flask_admin$/,
    seeds: /^add_views?$/,
    calls: { add_view: addAll, add_views: addAll },
  };
}
