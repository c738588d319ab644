import { NULL, flatten, isThing, stringOf, type Value } from '../../evaluate/values.js';
import type { LinkedModule } from '../../program/program.js';
import { isWithin } from '../../resolve/conventions.js';
import { coreOf, type Application, type Framework } from '../framework.js';
import { declaredCheck, links } from '../links.js';
import { plainPath } from '../paths.js';
import { Styles, type Link } from '../router.js';
import { FileProject } from './file-project.js';
import { handsOn } from './ordered.js';

const ADDRESS = /^\s*(?:([a-z]+)\s+)?(?:r\|(.*)\|[^|]*|(\/.*?))\s*$/i;

const fieldsOf = (value: Value | undefined): [string, Value][] =>
  value?.is === 'object' ? [...(value.fields ?? [])] : [];

const fieldOf = (value: Value | undefined, name: string): Value | undefined =>
  isThing(value) ? value.fields?.get(name) : undefined;

/** `NoteController.find` and `note/find` are one action. */
const identityOf = (name: string): string =>
  name.replace('Controller', '').replaceAll('.', '/').toLowerCase();

/** The routes of `config/routes.js`, behind the policies of `config/policies.js`. */
class SailsProject {
  private readonly actions: Map<string, Link> = new Map();
  private readonly policies: Map<string, Value> = new Map();

  constructor(private readonly project: FileProject) {
    const { m } = project.app;
    for (const [module, [name = '']] of project.files(/^api\/controllers\/(.*)$/)) {
      const exported = m.exportsOf(module.base);
      if (!name.endsWith('Controller')) this.addAction(name, exported, module);
      else
        for (const [key, value] of fieldsOf(exported))
          this.addAction(`${name}/${key}`, value, module);
    }
    for (const [key, value] of fieldsOf(this.config('policies'))) {
      const isGroup = value.is === 'object' && !value.items;
      if (!isGroup) this.policies.set(key.toLowerCase(), value);
      else
        for (const [action, one] of fieldsOf(value))
          this.policies.set(identityOf(`${key}/${action}`), one);
    }
  }

  addRoutes(site: number): void {
    const { app, router } = this.project;
    router.isPlaced = true;
    router.isRoot = !this.hasOwnMiddleware();
    for (const [address, target] of fieldsOf(this.config('routes'))) {
      const [, method = 'all', pattern, path = plainPath(pattern ?? '')] =
        ADDRESS.exec(address) ?? [];
      const chain = flatten(target).flatMap((part) => this.linksOf(part, site));
      const handler = chain.pop();
      if (!handler || path === '') continue;
      const isPlain = handler.style === Styles.express;
      if (
        isPlain &&
        ![...this.actions.values()].includes(handler) &&
        handsOn(app, handler.value, handler.style) &&
        (method === 'all' || path.includes('*'))
      ) {
        const methods = method === 'all' ? undefined : [method.toUpperCase()];
        router.use({ pattern: path, isPrefix: false }, [...chain, handler], methods);
        continue;
      }
      const handlerType = isPlain ? 'ExpressHandler' : undefined;
      router.add({ methods: [method.toUpperCase()], path, chain, handler, handlerType });
    }
  }

  private addAction(name: string, value: Value, { base: site }: LinkedModule): void {
    const { m } = this.project.app;
    const fn = value.is === 'object' ? fieldOf(value, 'fn') : undefined;
    const self = m.libraries.at([m.r.api.type('SailsCall')], '', 0);
    if (fn) this.actions.set(identityOf(name), { value: fn, style: Styles.action, site, self });
    else if (coreOf(value))
      this.actions.set(identityOf(name), { value, style: Styles.express, site });
  }

  private config(name: string): Value | undefined {
    const [[module] = []] = this.project.files(new RegExp(`^config/${name}$`));
    return module && this.project.exported(module, name);
  }

  /** These run before every policy, and are not followed. */
  private hasOwnMiddleware(): boolean {
    const { project } = this;
    const middleware = fieldsOf(fieldOf(this.config('http'), 'middleware'));
    const hasPolicies = project.files(/^config\/policies$/).length > 0;
    const policies = this.config('policies');
    return (
      middleware.some(([name]) => name !== 'order') ||
      (hasPolicies && (policies?.is !== 'object' || policies.isPartial)) ||
      project
        .files(/^(?:api\/hooks\/|config\/env\/)/)
        .some(([{ path }]) =>
          /^[ \t]*(?:before|policies)[ \t]*:/m.test(project.app.files.read(path)),
        )
    );
  }

  /** What one part of a route's target runs. */
  private linksOf(target: Value, site: number): Link[] {
    const { app } = this.project;
    const policy = fieldOf(target, 'policy');
    if (policy) return this.policy(policy, site);
    const inner = fieldOf(target, 'target') ?? fieldOf(target, 'fn') ?? target;
    if (coreOf(inner)) return links(app, [inner], Styles.express, site);
    const names = [fieldOf(inner, 'controller'), fieldOf(inner, 'action') ?? inner];
    const identity = identityOf(names.flatMap((name) => stringOf(name) ?? []).join('/'));
    const action = this.actions.get(identity);
    if (!action) return [];
    return [...flatten(this.policiesOf(identity)).flatMap((one) => this.policy(one, site)), action];
  }

  /** Only the nearest entry counts. */
  private policiesOf(identity: string): Value {
    const folders = identity
      .split('/')
      .map((_, at, all) => all.slice(0, all.length - at).join('/'));
    const keys = [identity, ...folders.map((folder) => `${folder}/*`), '*'];
    return keys.map((key) => this.policies.get(key)).find(Boolean) ?? NULL;
  }

  private policy(value: Value, site: number): Link[] {
    const { app } = this.project;
    if (value.is === 'scalar' && typeof value.value !== 'string')
      return value.value === false ? [declaredCheck('role', 'false', site)] : [];
    if (coreOf(value)) return links(app, [value], Styles.express, site);
    const name = stringOf(value) ?? '';
    const [module] =
      this.project
        .files(/^api\/policies\/(.*)$/)
        .find(([, [file]]) => file?.toLowerCase() === name.toLowerCase()) ?? [];
    return module
      ? links(app, [app.m.exportsOf(module.base)], Styles.express, module.base).map((link) => ({
          ...link,
          name,
        }))
      : [declaredCheck('unknown', name, site)];
  }
}

export function sails(app: Application): Framework {
  return {
    finish() {
      for (const info of app.packages) {
        if (!info.dependencies.includes('sails')) continue;
        const modules = app.m.program.modules.filter(({ path }) => isWithin(path, info.dir));
        const project = new FileProject(app, info, modules);
        for (const [{ base }] of project.files(/^config\/routes$/))
          new SailsProject(project).addRoutes(base);
      }
    },
  };
}
