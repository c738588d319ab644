import { posix } from 'node:path';
import { NULL, flatten, isThing, scalar, textOf } from '../../evaluate/values.js';
import type { Call, Value } from '../../evaluate/values.js';
import { coreOf, type Application, type Framework } from '../framework.js';
import { wrappers } from '../http-handlers.js';
import { declaredCheck, links } from '../links.js';
import { Styles, type Link } from '../router.js';
import { handlerRouter, plainName } from '../services.js';
import { ProtoServices } from './proto-services.js';

const MAKES = /^New(\w+)(Handler|Server)$/;
const GROUPS = /^(?:With(?:Handler)?Options|With(?:Server)?Interceptors|WithServerHooks|Chain\w+)$/;
const MAX_NESTING = 6;

/** Connect and Twirp, whose generated functions make a handler of HTTP from a service. */
export function connect(app: Application): Framework {
  const { m } = app;
  const { program } = m;
  const services = new ProtoServices(app);

  /** The interceptors and hooks among options, and what is not known of those. */
  function interceptors(values: readonly Value[], depth: number = 0): Value[] {
    return flatten(m.list(values)).flatMap((value) => {
      const { name = '', call } = (isThing(value) && value.library) || {};
      if (!call || depth > MAX_NESTING) return [value];
      if (GROUPS.test(name) || name === 'UnaryInterceptorFunc')
        return interceptors(call.values, depth + 1);
      return name.startsWith('With') ? [] : [value];
    });
  }

  function linksOf(value: Value, isStream: boolean, site: number): Link[] {
    if (value.is === 'function')
      return isStream ? [] : wrappers(app, [value], site, Styles.intercepting);
    const wrap = m.member(value, isStream ? 'WrapStreamingHandler' : 'WrapUnary');
    if (coreOf(wrap)) {
      // One that hands the next back leaves these calls alone.
      return wrappers(app, [wrap], site, Styles.intercepting).filter(
        (link) => link.value !== app.next,
      );
    }
    if (value.is === 'unknown') return [declaredCheck('unknown', 'interceptors', site)];
    if (value.is !== 'object') return links(app, [value], Styles.intercepting, site);
    const hooks = ['RequestReceived', 'RequestRouted'].map((name) => value.fields?.get(name));
    return links(app, hooks, Styles.served, site);
  }

  const isInGenerated = (fn: number): boolean =>
    fn >= 0 && /\.(?:twirp|connect)\.go$/.test(program.moduleOf(fn).path);

  function isGenerated({ callee }: Call, name: string, isTwirp: boolean): boolean {
    if (callee.is === 'function') return isInGenerated(callee.node);
    const from = callee.library?.package ?? '';
    if (!isTwirp) return /\wconnect$/.test(from);
    return app.imports('github.com/twitchtv/twirp') && services.declared().has(plainName(name));
  }

  return {
    packages:
      /^(?:connectrpc\.com\/connect|github\.com\/(?:bufbuild\/connect-go|twitchtv\/twirp))$/,
    generated(call) {
      const [, name, suffix = ''] = MAKES.exec(call.callee.label) ?? [];
      const isTwirp = suffix === 'Server';
      if (name === undefined || !isGenerated(call, name, isTwirp)) return undefined;
      const procedures = services.given(call, 0, name, suffix);
      if (!procedures[0]) return undefined;
      const { site, values, isPartial } = call;
      const [router, holder] = handlerRouter(app, 'ConnectHandler');
      const all = [...interceptors(values.slice(1)), ...(isPartial ? [m.make('unknown')] : [])];
      const [unary, streams] = [false, true].map((isStream) =>
        all.flatMap((one) => linksOf(one, isStream, site)),
      );
      const moved = values.flatMap((one) =>
        isThing(one) && one.library?.name === 'WithServerPathPrefix'
          ? (one.library.call ?? [])
          : [],
      );
      if (isTwirp) router.prefix = moved[0] ? textOf(moved[0].values[0] ?? NULL) : '/twirp';
      for (const { path, value, isStream } of procedures) {
        const handler = { value, style: isTwirp ? Styles.served : Styles.connected, site };
        router.add({ kind: 'rpc', path, chain: (isStream ? streams : unary) ?? [], handler });
      }
      const prefix = scalar(`${router.prefix}${posix.dirname(procedures[0].path)}/`);
      if (isTwirp) return holder.define('PathPrefix', () => prefix);
      m.later = [holder];
      return prefix;
    },
    seeds: MAKES,
    isSeed: (site) =>
      program.text(program.operand(program.operand(site, 0), 0)).endsWith('connect') ||
      m.r.calls.targets.get(site).some(({ fn }) => isInGenerated(fn)),
  };
}
