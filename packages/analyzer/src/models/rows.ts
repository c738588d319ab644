import {
  SINK_KINDS,
  type Channel,
  type Effect,
  type ModelRow,
  type RowOf,
  type SinkKind,
} from './schema.js';

/** Remote text. */
export function source(channel: Channel, route: string, ...cleans: SinkKind[]): RowOf<'source'> {
  return { type: 'source', route, channel, cleans };
}

/** The URL of a request, with this server's scheme and host. */
export function ownUrl(route: string): ModelRow {
  return { type: 'source', route, channel: 'url', absolute: true };
}

/** A URL's path as its parser leaves it: with no dot segments, and still percent-encoded. */
export function urlPath(route: string, ...cleans: SinkKind[]): ModelRow {
  return { ...source('url', route, ...cleans), removes: '.:@ "<>`' };
}

/** A parameter of a route. It is one segment of the path, unless its placeholder says otherwise. */
export function segment(route: string): RowOf<'source'> {
  return { ...source('params', route, 'path', 'redirect'), removes: '/' };
}

/** A record of remote inputs, such as a parsed query. */
export function record(channel: Channel, route: string): ModelRow {
  return { type: 'source', route, channel, record: true };
}

/** The fields of a posted form. */
export function form(route: string): ModelRow {
  return { type: 'source', route, channel: 'body', record: true, flat: true, form: true };
}

/** One field of a posted form. */
export function formField(route: string): ModelRow {
  return { type: 'source', route, channel: 'body', flat: true, form: true };
}

export function sink(kind: RowOf<'sink'>['kind'], route: string, variety?: string): ModelRow {
  return { type: 'sink', route, kind, variety };
}

/** Values that a library takes in a role that a rule asks about, such as `debug`. */
export function role(name: string, ...routes: string[]): ModelRow[] {
  return routes.map((route) => sink('setting', route, name));
}

/** The value itself moves. */
export function same(route: string, ...flows: string[]): ModelRow[] {
  return flows.map((flow) => ({ type: 'flow', route, flow, mode: 'same' }));
}

/** Its fields move. */
export function copy(route: string, ...flows: string[]): ModelRow[] {
  return flows.map((flow) => ({ type: 'flow', route, flow, mode: 'copy' }));
}

/** Text that is made from the value moves. */
export function derived(
  route: string,
  flow: string,
  effect?: Effect,
  cleans?: SinkKind[],
): RowOf<'flow'> {
  return { type: 'flow', route, flow, mode: 'derived', effect, cleans };
}

/** The result is a list of pieces of the receiver. */
export function pieces(route: string): ModelRow {
  return { ...derived(route, 'this -> ()', 'part'), list: true };
}

export function sanitizer(route: string, ...kinds: SinkKind[]): ModelRow {
  return { type: 'sanitizer', route, kinds: kinds.length > 0 ? kinds : undefined };
}

/** Every ASCII mark, the space and the line ends, but for those in `kept`. */
export function allBut(kept: string): string {
  return [...' \n\r!"#$%&\'()*+,-./:;<=>?@[\\]^_`{|}~'].filter((at) => !kept.includes(at)).join('');
}

/** Every kind of sink, but for these. */
export function kindsBut(...open: SinkKind[]): SinkKind[] {
  return SINK_KINDS.filter((kind) => !open.includes(kind));
}

/** It makes these characters harmless, which stops only the attacks that need one of them. */
export function escaper(route: string, removes: string, ...kinds: SinkKind[]): ModelRow {
  return { type: 'sanitizer', route, kinds, removes };
}

/** It writes the value in an alphabet that lacks these characters, whatever the sink is. */
export function encoder(
  route: string,
  flow: string,
  removes: string,
  ...open: SinkKind[]
): ModelRow {
  return { type: 'flow', route, flow, mode: 'derived', cleans: kindsBut(...open), removes };
}

/** It puts quotes of its own around the text, which is no help inside other quotes. */
export function quoter(route: string, kind: SinkKind, flow: string = '(0) -> ()'): ModelRow {
  return derived(route, flow, 'quote', [kind]);
}

/** It builds a text of HTML with the values at `from`, and escapes each. */
export function htmlFiller(route: string, effect: Effect, from: string = '(1..)'): ModelRow {
  const escapes = { cleans: ['html' as const], removes: `<>"'` };
  return { type: 'flow', route, flow: `${from} -> ()`, mode: 'derived', effect, ...escapes };
}

export function guard(test: RowOf<'guard'>['test'], route: string, ...kinds: SinkKind[]): ModelRow {
  return { type: 'guard', route, test, kinds: kinds.length > 0 ? kinds : undefined };
}

export function alias(name: string, ...routes: string[]): ModelRow[] {
  return routes.map((route) => ({ type: 'alias', route, name }));
}

export function mark(name: RowOf<'mark'>['mark'], route: string): ModelRow {
  return { type: 'mark', route, mark: name };
}

/** An entry point that no router adds. */
export function handler(kind: NonNullable<RowOf<'mark'>['kind']>, route: string): ModelRow {
  return { type: 'mark', route, mark: 'handler', kind };
}

export function access(means: RowOf<'access'>['means'], ...routes: string[]): ModelRow[] {
  return routes.map((route) => ({ type: 'access', route, means }));
}

type StoreUse<T extends 'read' | 'write'> = Omit<RowOf<T>, 'type' | 'route' | 'verb'>;

export function reads(route: string, use: StoreUse<'read'> = {}): ModelRow {
  return { type: 'read', route, ...use };
}

export function writes(
  verb: RowOf<'write'>['verb'],
  route: string,
  use: StoreUse<'write'> = {},
): ModelRow {
  return { type: 'write', route, verb, ...use };
}

/** Arguments that name the store which their call gives, and members that are called like theirs. */
export function namesStore(...routes: string[]): ModelRow[] {
  return routes.map((route) => mark('store', route));
}

export function inert(...routes: string[]): ModelRow[] {
  return routes.map((route) => mark('inert', route));
}

/** Each parameter is `[names separated by |, type]`. */
export function signature(...parameters: [names: string, type: string][]): RowOf<'signature'> {
  return {
    type: 'signature',
    parameters: parameters.map(([names, name]) => ({ names: names.split('|'), name })),
  };
}

export function exportsOf(name: string, files: string, dependency?: string): ModelRow {
  return { type: 'exports', files, dependency, name };
}

export function rows(...groups: (ModelRow | readonly ModelRow[])[]): readonly ModelRow[] {
  return groups.flat();
}
