import type { Edit } from '../edits.js';
import { dottedName } from './program/imports.js';
import { OWN_ROUTE, REQUEST } from './program/library-calls.js';
import { isInput, type Origin } from './program/origins.js';
import { isRouted } from './program/parameters.js';
import { bindingsOf, isRead, parameterOf } from './program/scopes.js';
import {
  bare,
  calledName,
  choicesOf,
  classOf,
  decoratorsOf,
  parameterName,
  statementOf,
  type Node,
} from './program/syntax.js';
import { decline, holdsInput, insert, knownOrigins, quoted, replace } from './site.js';
import type { Repair, Site } from './site.js';
import { codeOf } from './writing/strings.js';
import type { Helper } from './writing/writer.js';

/** A browser drops control characters and a leading space, and reads a backslash as a slash. */
const ELSEWHERE = String.raw`^\s|[\x00-\x1f]|^[/\\]{2}|^[^/?#]*:`;
const ON_THIS_SITE: Helper = {
  name: '_on_this_site',
  code: `def NAME(url, host):
    text = str(url)
    if (text + '/').startswith(('http://' + host + '/', 'https://' + host + '/')):
        return url
    if «re».search(r'${ELSEWHERE}', text):
        REFUSE(The redirect leads to another site)
    return url`,
};

const BY_DJANGO: Helper = {
  name: '_on_this_site',
  code: `def NAME(url, host):
    if url and not «django.utils.http:url_has_allowed_host_and_scheme»(url, allowed_hosts={host}):
        REFUSE(The redirect leads to another site)
    return url`,
};

const BYTES = /\brequest\.(\w*arguments|body|query_string|get_data)\b/;
const LEAVES_SITE = /redirect_uri\b|callback|client_id|external|outbound|outgoing/i;
const LISTS_SITES =
  /['"](https?:)?\/\/\w|\w\.(com|org|net|io|example)\b|(host|domain|origin|site)s\b|(allowed|trusted)_(?!methods)|(white|allow)_?list|\b(settings|config|os\.environ|getenv)\b/i;
/** Its check had another name before version 3. */
const OLD_DJANGO = /^\W*django\W*[=~<]=?\s*[12]\./im;

/** The target is refused unless it is relative, or names the host that the request came to. */
export function fixRedirect(site: Site): Repair {
  const { finding, node, writer, repository } = site;
  if (finding.basis === 'stored') decline('a saved address may be meant to lead to another site');
  if (!writer.framework) decline('it is not certain which framework serves the request');
  assertMeantToStay(site);
  if (
    site
      .originsOf(node)
      .some(
        (one) =>
          isInput(one) &&
          BYTES.test(one.node.text) &&
          !/json\.loads|\.decode\(/.test(statementOf(one.node).text),
      )
  ) {
    decline('the target may be bytes, and not text');
  }
  const isOld = (): boolean =>
    repository.search(OLD_DJANGO, /requirements.*\.txt$|Pipfile$|\.toml$/).length > 0;
  const name = writer.helper(writer.framework === 'django' && !isOld() ? BY_DJANGO : ON_THIS_SITE);
  const { host, edits } = hostOf(site);
  const checks = targetsOf(site, node).map((target) =>
    replace(target, `${name}(${codeOf(target)}, ${host})`),
  );
  if (checks.length === 0) decline('the input cannot be followed to the redirect');
  return { edits: [...edits, ...checks], summary: 'Refuses a target that is not on this site.' };
}

/** What to check: the whole target, or only its input where the program's own choice may lead away. */
function targetsOf(site: Site, node: Node): Node[] {
  if (!holdsInput(site, node)) return [];
  if (knownOrigins(site, node).every(mayBeChecked)) return [node];
  const choices =
    choicesOf(bare(node)) ?? decline(`${quoted(node)} may lead to another site on purpose`);
  return choices.flatMap((choice) => targetsOf(site, choice));
}

function mayBeChecked({ kind, text = '', before, node }: Origin): boolean {
  if (before !== '' || kind === 'input' || kind === 'plain') return true;
  if (kind === 'text') return !new RegExp(ELSEWHERE).test(text);
  // Rewritten input may have been joined to the address of another site.
  return OWN_ROUTE.test(calledName(node)) || calledName(node) === 'iri_to_uri';
}

/** Declines where the names on the way, or a check that fell short, speak of other sites. */
function assertMeantToStay(site: Site): void {
  const { repository } = site;
  const functions = [
    ...new Set(site.trace.flatMap((step) => step.above('function_definition') ?? [])),
  ];
  const sources = site
    .originsOf(site.node)
    .filter(isInput)
    .map(({ node }) => node);
  const names = [...functions.map((fn) => fn.field('name')), ...sources.map(withKey)];
  if (names.some((one) => LEAVES_SITE.test(one?.text ?? ''))) {
    decline('the redirect may be meant to lead to another site');
  }
  const isTested = (name: Node): boolean =>
    isRead(name) &&
    !REQUEST.test(name.text) &&
    site
      .originsOf(name)
      .some((one) => isInput(one) && (one.isTraced || sources.includes(one.node)));
  const tests = functions
    .flatMap((fn) => fn.all('if_statement', 'elif_clause', 'conditional_expression'))
    .flatMap((one) => one.field('condition') ?? one.children[1] ?? [])
    .filter((test) => test.all('identifier').some(isTested));
  const called = tests
    .flatMap((test) => test.all('call'))
    .flatMap((call) => repository.functionsOf(call));
  const constants = [...tests, ...called]
    .flatMap((one) => one.all('identifier'))
    .filter(({ text }) => /^[A-Z_]+$/.test(text))
    .flatMap((name) => repository.definitionsOf(name))
    .flatMap(({ parent }) => parent ?? []);
  if ([...tests, ...called, ...constants].some(({ text }) => LISTS_SITES.test(text))) {
    decline('the program tests for sites that it allows');
  }
}

/** From `request.args` to all of `request.args.get('next')`. */
function withKey(node: Node): Node {
  return node.parent?.is('attribute', 'subscript', 'call') ? withKey(node.parent) : node;
}

/** An expression for the host that the request names, and the edits that bring it into sight. */
function hostOf({ node, writer, repository }: Site): { host: string; edits: Edit[] } {
  const { framework } = writer;
  if (framework === 'flask') {
    return { host: `${writer.imported(framework, 'request', node)}.host`, edits: [] };
  }
  const read =
    framework === 'django'
      ? 'get_host()'
      : framework === 'fastapi' || framework === 'starlette'
        ? 'url.netloc'
        : 'host';
  const fn = node.above('function_definition');
  const parameters = fn?.field('parameters');
  const request = parameters?.children.find((one) => {
    const type = one.field('type')?.children[0];
    const isNamed =
      /^(request|req)$/.test(parameterName(one).text) && (!type || framework !== 'fastapi');
    return (
      isNamed || /^(fastapi|starlette|django|aiohttp)\b.*Request$/.test(dottedName(type) ?? '')
    );
  });
  const name = request && parameterName(request).text;
  if (name && bindingsOf(name, node).every(parameterOf))
    return { host: `${name}.${read}`, edits: [] };
  const owner = fn && classOf(fn);
  const isView = /(View|Handler|Mixin)\b/.test(owner?.field('superclasses')?.text ?? '');
  if (isView && parameters?.children[0]?.text === 'self')
    return { host: `self.request.${read}`, edits: [] };

  // FastAPI gives the request to any handler that asks for it.
  const [first] = parameters?.children ?? [];
  const mayAsk =
    fn && framework === 'fastapi' && !owner && isRouted(fn) && decoratorsOf(fn).length === 1;
  if (!mayAsk || !first || repository.referencesTo(fn).length > 0) {
    return decline("the request is not in sight, so the site's own host is not known");
  }
  const added = writer.localName('request', node);
  const gap = /\n[ \t]*$/.exec(node.file.text.slice(fn.start, first.start))?.[0] ?? ' ';
  const parameter = `${added}: ${writer.imported('fastapi', 'Request')},${gap}`;
  return { host: `${added}.${read}`, edits: [insert(first.start, parameter)] };
}
