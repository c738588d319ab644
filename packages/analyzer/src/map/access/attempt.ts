import { NONE } from '@bug-hunter/code-index/internal';
import { Reach } from '../../evaluate/frame.js';
import { NEVER, isOpaque, unknown, type Thing, type Value } from '../../evaluate/values.js';
import { coreOf, isClass } from '../framework.js';
import { passesCheck } from './library-checks.js';
import { depend } from './parameters.js';
import type { Scene } from './scene.js';

/** How a link treats a caller. `unread`: it may refuse, and that cannot be told. */
export interface Outcome {
  is: 'passes' | 'refuses' | 'unread';
  node: number;
  level?: 'user' | 'role' | undefined;
  /** A setting turns it the other way. */
  bySetting?: boolean;
  /** It has checked a signature that only the server and its peers can make. */
  bySignature?: boolean;
}

export const PASSES: Outcome = { is: 'passes', node: NONE };

/** The instance that a framework makes to answer a request. */
function viewOf({ m, entry: { view }, request }: Scene): Value {
  request.readsRoute = true;
  if (!view || !isClass(view.type)) return unknown();
  const self = m.instanceOf(view.type).partial();
  if (m.r.language.hasPythonObjects) self.set('request', request.exchange);
  for (const [name, value] of Object.entries(view.fields ?? {})) self.set(name, value);
  if (view.isRequest) {
    request.view = self;
    self.lookUp = (name): Value | undefined =>
      /^(?:current_user|headers|path|scope)$/.test(name) ? request.read(name) : undefined;
  }
  return self;
}

/** Calls a link as its framework does. */
export function attempt(scene: Scene, value: Thing): true {
  const { m, entry, link, request, next, answers } = scene;
  const { style, site } = link;
  const isHandler = link === entry.handler;
  if (isOpaque(value) && !value.wraps && !link.self) {
    // A library's own page is not guarded by being called `login`.
    const passes = passesCheck(scene, value, site);
    if (isHandler && value.library) scene.unread = NONE;
    if (passes) answers.pass();
    else answers.refuse({ kind: 'denial', test: site, doubt: NONE });
    return true;
  }
  if (style.takes === 'declared' && value.is === 'object') {
    if (depend(scene, value, site) !== NEVER) answers.pass();
    return true;
  }
  const self = link.self === 'view' ? viewOf(scene) : link.self;
  const parts = { context: request.exchange, next, input: unknown('input') };
  const isPython = m.r.language.hasPythonObjects;
  // A wrapper in Python finds the request among its `*args` or its `**kwargs`.
  const keywords = isPython
    ? m.make('object').partial().set('request', request.exchange)
    : undefined;
  const isFirst = link.self
    ? /^_?req/.test(m.program.text(m.program.argument(coreOf(value)?.node ?? NONE, 0)))
    : /^(?:Django|Rest|Aiohttp|Pyramid)/.test(entry.framework);
  const values =
    style.takes === 'declared'
      ? isPython && isFirst
        ? [request.exchange]
        : []
      : style.takes.map((part) => (part === 'view' ? viewOf(scene) : parts[part]));
  const result = m.apply(value, values, {
    self,
    site,
    keywords,
    isPartial: style.takes === 'declared',
  });
  // No code of the repository's has returned.
  if (
    result !== NEVER &&
    (value.is !== 'function' || value.native) &&
    !value.wraps &&
    style.passes !== 'next'
  )
    answers.pass();
  return true;
}

/** What a link's answers come to. One that has not ended may still have refused. */
export function outcomeOf(
  { answers, entry, link, request, declared, unread }: Scene,
  hasEnded: boolean,
): Outcome {
  const { passed, check, checked, earlier, swallowed, doubt, outerCheck } = answers;
  const isHandler = link === entry.handler;
  const first = (...nodes: number[]): number => nodes.find((node) => node !== NONE) ?? NONE;
  const evidence = first(
    checked > passed ? check : NONE,
    earlier,
    passed === Reach.Dead ? swallowed : NONE,
    // However it has answered, the request does not go on.
    passed === Reach.Dead && link.style.passes === 'next' && !isHandler ? answers.left : NONE,
  );
  if (passed < Reach.Maybe && !hasEnded) {
    const isUnread = isHandler ? evidence !== NONE : request.readsCaller;
    return isUnread ? { is: 'unread', node: first(evidence, link.site) } : PASSES;
  }
  if (passed < Reach.Maybe && evidence !== NONE) {
    if (answers.mayHavePassed) return { is: 'unread', node: evidence };
    const level = evidence === declared?.site ? declared.level : undefined;
    return { is: 'refuses', node: evidence, level, bySetting: passed === Reach.Unlikely };
  }
  // Some requests pass and others do not, by something that is not known.
  const isOpen = passed === Reach.Sure && !isHandler && !answers.hasEnded;
  const mixed = isOpen ? NONE : first(doubt, outerCheck);
  // The request has been denied, or kept from its handler, for a reason that was not seen.
  const isKept =
    passed < Reach.Maybe &&
    ((answers.hasDenied && request.readsCaller) || (answers.core !== NONE && !answers.hasEntered));
  const node = first(
    unread,
    link.style.passes === 'truthy' ? doubt : NONE,
    mixed,
    isKept ? link.site : NONE,
    // A refusal was caught, and whether the way past it is open depends on the route.
    !isHandler && passed < Reach.Sure && request.readsRoute && !request.target ? swallowed : NONE,
  );
  if (node !== NONE) return { is: 'unread', node };
  return checked === Reach.Unlikely ? { is: 'passes', node: check, bySetting: true } : PASSES;
}
