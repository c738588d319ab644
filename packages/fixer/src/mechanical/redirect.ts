import { ts } from 'ts-morph';
import { targetsOf } from '../program/definitions.js';
import type { Origin } from '../program/origins.js';
import { bare } from '../program/source-file.js';
import {
  callTaking,
  calledName,
  encloses,
  functionAround,
  hasModifier,
  hasOperator,
  isCall,
} from '../program/syntax.js';
import { decline, isRepeatable, lastWord, quoted, replace, tracedNodes } from './site.js';
import type { Repair, Site } from './site.js';
import { Style, type Binding } from './style.js';
import { partsOf } from './text-parts.js';

const LEADS_BACK = /next|return|back|continue|redirect|from|referr?er/i;
const OF_ANOTHER_SITE = /redirect_?uri|client_?id|post_?logout|RelayState/i;
const ROUTE_OUT = /\b(out|outbound|away|external|click|track(ing)?|exit|leave)\b/i;
const OWN_ADDRESS = /^(req|request|ctx)\.(path|url|originalUrl)\b/;
const PAGES = /\.([cm]?[jt]sx?|html?|ejs|pug|jade|hbs|handlebars|njk|tpl|liquid|vue|svelte|astro)$/;
const IN_BROWSER =
  /^((window\.|document\.)?location(\.(href|assign|replace))?|\w*[rR]outer\.(push|replace))$/;

interface Target {
  target: ts.Node;
  /** Whether a path of the site stands in for a missing target. */
  hasFallback: boolean;
  /** The address that it is resolved against. */
  base?: ts.Node;
}

/** A target on another site is replaced by the site's own start page, so nothing needs to refuse. */
export function fixRedirect(site: Site): Repair {
  const { source } = site;
  const port = portOf(site);
  if (port) {
    const edits = [replace(port, `Number(${port.getText()})`)];
    return { edits, summary: 'Takes the port as a number, so that it cannot change the host.' };
  }
  const { target, hasFallback, base } = targetOf(site, site.node);
  assertMeantForThisSite(site, target, hasFallback);
  const host = base ? { name: `new URL(${base.getText()}).host`, edits: [] } : ownHost(site);
  const helper = new Style(source).helper('onThisSite', target, onThisSite);
  return {
    edits: [
      replace(target, `${helper.name}(${target.getText()}, ${host.name})`),
      ...host.edits,
      ...helper.edits,
    ],
    summary:
      'Sends the user to / when the target is not on the host that the user asked. Allow any other host yourself.',
  };
}

/**
 * `https:host` is a path to a page of one scheme and a host to one of the other. A server may encode
 * a backslash and a router may fold `/.//host`, and either would move the host.
 */
function onThisSite(name: string): string {
  return `function ${name}«<T>»(target«: T», host«: string | null | undefined»)«: T | string» {
  const text = String(target);
  try {
    const http = new URL(text, \`http://\${host}\`);
    const https = new URL(text, \`https://\${host}\`);
    const own = new URL(\`http://\${host}\`).hostname;
    if (http.hostname !== own || https.hostname !== own) return '/';
    if (!/^https?:$/.test(http.protocol) || http.pathname.startsWith('//')) return '/';
    return /^[^?#]*\\\\/.test(text) ? '/' : target;
  } catch {
    return '/';
  }
}`;
}

/** The input in `http://localhost:${port}`, where `@` would end a user's name. */
function portOf(site: Site): ts.Node | undefined {
  const [start] = tracedNodes(site);
  const fn = functionAround(site.node);
  const isInput = ({ kind }: Origin): boolean => kind === 'input';
  if (!start || !fn || !encloses(fn, start)) return undefined;
  const ports = site.source.all(ts.isTemplateExpression, fn).flatMap(({ head, templateSpans }) => {
    const port = templateSpans[0]?.expression;
    const isPort = port && /^\w+:\/\/[^/]+:$/.test(head.text) && lastWord(port) === 'port';
    return isPort && site.originsOf(port).some(isInput) ? port : [];
  });
  return ports.length === 1 ? ports[0] : undefined;
}

/** The target without a fixed fallback, and without the `new URL(…, base)` around it. */
function targetOf(site: Site, node: ts.Node): Target {
  const value = bare(node);
  const whole = ts.isCallExpression(value) ? value.expression : value;
  const isText = ts.isPropertyAccessExpression(whole) && /^(href|toString)$/.test(whole.name.text);
  const url = site.source.valueOf(isText ? whole.expression : value);
  const [relative, base] = (ts.isNewExpression(url) && url.arguments) || [];
  if (relative && base && functionAround(url) === functionAround(node)) {
    if (!isRepeatable(site, base))
      decline('the base of the target is made by a call that may do more');
    return { ...targetOf(site, relative), base };
  }
  if (hasOperator(value, /^(\|\||\?\?)$/) && ts.isStringLiteralLike(value.right)) {
    // What is missing must still come to the fallback, so the helper passes it through.
    const isOne = !ts.isBinaryExpression(site.source.valueOf(value.left));
    if (isOne && /^\/(?!\/)/.test(value.right.text))
      return { target: value.left, hasFallback: true };
  }
  if (ts.isShorthandPropertyAssignment(node.parent) || ts.isObjectLiteralExpression(url))
    decline('the target is not an expression of its own');
  return { target: node, hasFallback: false };
}

function assertMeantForThisSite(site: Site, target: ts.Node, hasFallback: boolean): void {
  const { finding, program } = site;
  const [start = target] = tracedNodes(site);
  const handler = functionAround(start) ?? start;
  const isNear = encloses(handler, target) || encloses(functionAround(target) ?? target, start);
  if (!hasFallback && !isNear)
    decline('the redirect is in a helper, which other callers may use to leave the site');
  const name = /(\w+)\W*$/.exec(start.getText())?.[1] ?? '';
  const link = new RegExp(
    `[?&]${name}=${LEADS_BACK.test(name) ? 'http' : '(?!/|%2f)[^&\\s]'}`,
    'i',
  );
  const isPrefixed = ({ kind, behind, alteredBy }: Origin): boolean =>
    kind === 'input' && behind === true && !alteredBy;
  const isResolvedEarlier = (one: ts.Node): boolean => {
    const call = callTaking(one);
    const hasBase = call && calledName(call) === 'URL' && call.arguments?.length === 2;
    return hasBase === true && !encloses(call, target) && !OWN_ADDRESS.test(one.getText());
  };
  const isMadeByHelper = site.source
    .all(isCall, site.source.valueOf(target))
    .some((call) => ts.isIdentifier(call.expression) && targetsOf(program, call).length > 0);
  const isLinkedOut =
    !OWN_ADDRESS.test(start.getText()) && program.textsOf(PAGES).some((text) => link.test(text));
  if (
    (hasFallback ? site.originsOf(target).some(isPrefixed) : !isOnlyInput(site, target)) ||
    tracedNodes(site).some(isResolvedEarlier) ||
    isMadeByHelper ||
    isLinkedOut ||
    OF_ANOTHER_SITE.test(handler.getText()) ||
    finding.entryPoints?.some(({ path = '' }) => ROUTE_OUT.test(path))
  ) {
    decline(`${quoted(target)} may lead to another site on purpose`);
  }
}

/** Whether the target is a path, or input as it came: no code has vetted it, or put a site before it. */
function isOnlyInput(site: Site, target: ts.Node): boolean {
  const [lead = ''] = partsOf(site.source.valueOf(target));
  if (typeof lead === 'string') return lead === '/';
  if (OWN_ADDRESS.test(lead.getText())) return true;
  return site
    .originsOf(lead)
    .every(({ kind, text = '', behind, alteredBy }) =>
      kind === 'text'
        ? !/^(\w+:|\/\/)/.test(text)
        : !alteredBy && !behind && /^(input|scalar)$/.test(kind),
    );
}

/** Code that gives the host under which the user sees the site. */
function ownHost(site: Site): Binding {
  const { source, node } = site;
  const [call, fn] = [callTaking(node), functionAround(node)];
  const isOfNext =
    call && /^next\/navigation\.\w*[rR]edirect$/.test(source.originOf(call.expression) ?? '');
  const isOnServer =
    fn && hasModifier(fn, ts.ModifierFlags.Async) && !/['"]use client['"]/.test(source.text);
  if (!isOfNext || !isOnServer) return { name: hostAtHand(site), edits: [] };
  const { name, edits } = new Style(source).builtIn(node, 'next/headers', 'headers');
  return { name: `(await ${name}()).get(${new Style(source).string('host')})`, edits };
}

function hostAtHand({ source, node }: Site): string {
  const { parent } = node;
  const sink = hasOperator(parent, /^=$/) ? parent.left : callTaking(node)?.expression;
  if (IN_BROWSER.test(sink?.getText() ?? '') && !source.lookUp('window', node))
    return 'window.location.host';
  const isFetchStyle = /\bResponse\.redirect$|^NextResponse\./.test(sink?.getText() ?? '');
  for (let fn = functionAround(node); fn; fn = functionAround(fn)) {
    const [first, second] = fn.parameters;
    const name = first?.name.getText() ?? '';
    if (source.lookUp(name, node) !== first) continue;
    if (/^(req|request)$/.test(name)) {
      if (isFetchStyle) return `new URL(${name}.url).host`;
      if (/^(res|resp|response|reply|h)$/.test(second?.name.getText() ?? ''))
        return `${name}.headers.host`;
    }
    if (/^(c|ctx|context)$/.test(name)) {
      const isHono = new RegExp(`\\b${name}\\.req\\.(query|param|valid|header)\\(`).test(
        fn.getText(),
      );
      if (isHono) return `new URL(${name}.req.url).host`;
      if (sink?.getText().startsWith(`${name}.`) && name !== 'c') return `${name}.host`;
    }
  }
  return decline("the site's own host is not at hand, and a target may name it in full");
}
