import { Op } from '@bug-hunter/code-index/internal';
import { valueNamed } from '../../evaluate/modules.js';
import { some } from '../../evaluate/operators.js';
import {
  flatten,
  isThing,
  lineOf,
  scalar,
  stringOf,
  textOf,
  type Value,
} from '../../evaluate/values.js';
import { translatePattern } from '../../regex/python-syntax.js';
import { HOLE } from '../../resolve/constants.js';
import { isClass, nearest, ownMember, type Application } from '../framework.js';
import { declaredCheck } from '../links.js';
import { Styles, type Link } from '../router.js';

const FOR_DEVELOPERS = /\b(?:dev|development|local|tests?|testing|ci)\b/;

/** What the settings modules of a Django project say about every request. */
export class DjangoSettings {
  constructor(private readonly app: Application) {}

  /** The modules that `ROOT_URLCONF` names. */
  urlModules(): Value[] {
    const { m } = this.app;
    return this.defined('ROOT_URLCONF').flatMap(
      (node) => m.modules.named(textOf(m.member(m.exportsOf(node), 'ROOT_URLCONF')), node) ?? [],
    );
  }

  /** A text or a list that routes may be made of. Both sides of a test of any other setting are read. */
  forRoutes(name: string, near: number): Value | undefined {
    const value = this.read(name, near)?.value;
    const text = stringOf(value);
    return text !== undefined ? scalar(text, 'setting') : value?.is === 'list' ? value : undefined;
  }

  /** The permissions of a REST view that declares none. */
  defaultPermissions(near: number): Value[] {
    const { m } = this.app;
    const settings = this.read('REST_FRAMEWORK', near);
    const names = settings && m.member(settings.value, 'DEFAULT_PERMISSION_CLASSES');
    return flatten(names).map((name) =>
      stringOf(name) === undefined ? name : valueNamed(m, textOf(name), near),
    );
  }

  middleware(near: number): Link[] {
    const { value, node: site = near } = this.read('MIDDLEWARE', near) ?? {};
    return flatten(value).flatMap((dotted) =>
      this.linksOf(dotted, near, site).map((link) => ({
        ...link,
        isUnlikely: dotted.mark === 'setting',
      })),
    );
  }

  private linksOf(dotted: Value, near: number, site: number): Link[] {
    const { app } = this;
    const { m, next } = app;
    const maker = valueNamed(m, textOf(dotted), near);
    const name = textOf(dotted).split('.').at(-1);
    if (!isThing(maker) || maker.is !== 'function')
      return [
        { value: maker, style: Styles.wrapper, site, name, skips: this.exceptions(maker, near) },
      ];
    const made = m.apply(maker, [next], { site });
    if (!isClass(maker) || !isThing(made))
      return [{ value: made, style: Styles.wrapper, site, name }];
    made.set('get_response', next);
    const inherited = lineOf(maker).find(
      ({ label, library }) => library && label === 'LoginRequiredMiddleware',
    );
    if (inherited) return [declaredCheck('unknown', name ?? '', site)];
    return ['__call__', 'process_request', 'process_view'].flatMap((method): Link[] => {
      const value = ownMember(app, maker, method);
      const style = method === '__call__' ? Styles.wrapper : Styles.before;
      return value ? [{ value, self: made, style, site, name }] : [];
    });
  }

  /** The routes that a library's demand for a login leaves out. */
  private exceptions(middleware: Value, near: number): Link['skips'] {
    const { m } = this.app;
    if (!isThing(middleware) || middleware.label !== 'LoginRequiredMiddleware') return undefined;
    if (middleware.library?.package === 'django')
      return ({ isExempt = false, isRest = false }) => isExempt || isRest;
    const [paths = [], names = []] = ['PATHS', 'VIEW_NAMES'].map((what) =>
      flatten(this.read(`LOGIN_REQUIRED_IGNORE_${what}`, near)?.value).map(textOf),
    );
    return ({ isExempt, endpoint }, url) => {
      if (isExempt || names.some((name) => name.split(':').at(-1) === endpoint)) return true;
      const patterns = paths.map((source) => translatePattern(`^(?:${source})`, ''));
      return some(
        patterns.map((pattern, at) =>
          paths[at]?.includes(HOLE) ? undefined : pattern && m.r.patterns.test(pattern, url),
        ),
      );
    };
  }

  private defined(name: string): number[] {
    const { program } = this.app.m;
    return program
      .named(Op.Define, program.intern(name))
      .filter((node) => program.operand(node, 0) === program.moduleOf(node).exports);
  }

  private read(name: string, near: number): { value: Value; node: number } | undefined {
    const { m } = this.app;
    const all = nearest(this.app, near, this.defined(name), (node) => node);
    const node =
      all.find((at) => !FOR_DEVELOPERS.test(m.program.moduleOf(at).path.split('/').at(-1) ?? '')) ??
      all[0];
    return node === undefined ? undefined : { value: m.member(m.exportsOf(node), name), node };
  }
}
