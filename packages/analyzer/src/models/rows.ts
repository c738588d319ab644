import {
  SINK_KINDS,
  type Channel,
  type Effect,
  type ModelRow,
  type RowOf,
  type SinkKind,
} from './schema.js';

/** Remote text. */
export function source(channel: Channel, selector: string, ...cleans: SinkKind[]): RowOf<'source'> {
  return { type: 'source', route: selector, channel, cleans };
}

/** The URL of a request, with this server's scheme and host. */
export function ownUrl(selector: string): ModelRow {
  return { type: 'source', route: selector, channel: 'url', absolute: true };
}

/** A URL's path as its parser leaves it: with no dot segments, and still percent-encoded. */
export function urlPath(selector: string, ...cleans: SinkKind[]): ModelRow {
  return { ...source('url', selector, ...cleans), removes: '.:@ "<>`' };
}

/** A parameter of a route. It is one segment of the path, unless its placeholder says otherwise. */
export function segment(selector: string): RowOf<'source'> {
  return { ...source('params', selector, 'path', 'redirect'), removes: '/' };
}

/** A record of remote inputs, such as a parsed query. */
export function record(channel: Channel, selector: string): ModelRow {
  return { type: 'source', route: selector, channel, record: true };
}

/** The fields of a posted form. */
export function form(selector: string): ModelRow {
  return { type: 'source', route: selector, channel: 'body', record: true, flat: true, form: true };
}

/** One field of a posted form. */
export function formField(selector: string): ModelRow {
  return { type: 'source', route: selector, channel: 'body', flat: true, form: true };
}

export function sink(kind: RowOf<'sink'>['kind'], selector: string, variety?: string): ModelRow {
  return { type: 'sink', route: selector, kind, variety };
}

/** Values that a library takes in a role that a rule asks about, such as `debug`. */
export function role(name: string, ...selectors: string[]): ModelRow[] {
  return selectors.map((selector) => sink('setting', selector, name));
}

/** The value itself moves. */
export function same(selector: string, ...flows: string[]): ModelRow[] {
  return flows.map((flow) => ({ type: 'flow', route: selector, flow, mode: 'same' }));
}

/** Its fields move. */
export function copy(selector: string, ...flows: string[]): ModelRow[] {
  return flows.map((flow) => ({ type: 'flow', route: selector, flow, mode: 'copy' }));
}

/** Text that is made from the value moves. */
export function derived(
  selector: string,
  flow: string,
  effect?: Effect,
  cleans?: SinkKind[],
): RowOf<'flow'> {
  return { type: 'flow', route: selector, flow, mode: 'derived', effect, cleans };
}

/** The result is a list of pieces of the receiver. */
export function pieces(selector: string): ModelRow {
  return { ...derived(selector, 'this -> ()', 'part'), list: true };
}

export function sanitizer(selector: string, ...kinds: SinkKind[]): ModelRow {
  return { type: 'sanitizer', route: selector, kinds: kinds.length > 0 ? kinds : undefined };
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
export function escaper(selector: string, removes: string, ...kinds: SinkKind[]): ModelRow {
  return { type: 'sanitizer', route: selector, kinds, removes };
}

/** It writes the value in an alphabet that lacks these characters, whatever the sink is. */
export function encoder(
  selector: string,
  flow: string,
  removes: string,
  ...open: SinkKind[]
): ModelRow {
  return {
    type: 'flow',
    route: selector,
    flow,
    mode: 'derived',
    cleans: kindsBut(...open),
    removes,
  };
}

/** It puts quotes of its own around the text, which is no help inside other quotes. */
export function quoter(selector: string, kind: SinkKind, flow: string = '(0) -> ()'): ModelRow {
  return derived(selector, flow, 'quote', [kind]);
}

/** It builds a text of HTML with the values at `from`, and escapes each. */
export function htmlFiller(selector: string, effect: Effect, from: string = '(1..)'): ModelRow {
  const escapes = { cleans: ['html' as const], removes: `<>"'` };
  return {
    type: 'flow',
    route: selector,
    flow: `${from} -> ()`,
    mode: 'derived',
    effect,
    ...escapes,
  };
}

export function guard(
  test: RowOf<'guard'>['test'],
  selector: string,
  ...kinds: SinkKind[]
): ModelRow {
  return { type: 'guard', route: selector, test, kinds: kinds.length > 0 ? kinds : undefined };
}

export function alias(name: string, ...selectors: string[]): ModelRow[] {
  return selectors.map((selector) => ({ type: 'alias', route: selector, name }));
}

export function mark(name: RowOf<'mark'>['mark'], selector: string): ModelRow {
  return { type: 'mark', route: selector, mark: name };
}

/** An entry point that no router adds. */
export function handler(kind: NonNullable<RowOf<'mark'>['kind']>, selector: string): ModelRow {
  return { type: 'mark', route: selector, mark: 'handler', kind };
}

export function access(means: RowOf<'access'>['means'], ...selectors: string[]): ModelRow[] {
  return selectors.map((selector) => ({ type: 'access', route: selector, means }));
}

type StoreUse<T extends 'read' | 'write'> = Omit<RowOf<T>, 'type' | 'route' | 'verb'>;

export function reads(selector: string, use: StoreUse<'read'> = {}): ModelRow {
  return { type: 'read', route: selector, ...use };
}

export function writes(
  verb: RowOf<'write'>['verb'],
  selector: string,
  use: StoreUse<'write'> = {},
): ModelRow {
  return { type: 'write', route: selector, verb, ...use };
}

/** Arguments that name the store which their call gives, and members that are called like theirs. */
export function namesStore(...selectors: string[]): ModelRow[] {
  return selectors.map((selector) => mark('store', selector));
}

export function inert(...selectors: string[]): ModelRow[] {
  return selectors.map((selector) => mark('inert', selector));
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
