import { derived, rows, same } from '../rows.js';
import type { ModelRow } from '../schema.js';

const urls = rows(
  derived('[url-join|proper-url-join]', '(*) -> ()', 'join-path'),
  derived('[ufo].{joinURL,resolveURL}', '(*) -> ()', 'join-path'),
  derived(
    '[ufo].{withQuery,withFragment,withoutFragment,withTrailingSlash,withoutTrailingSlash,normalizeURL,cleanDoubleSlashes}',
    '(0) -> ()',
  ),
  derived('[ufo].{decode,decodePath}', '(0) -> ()', 'decode'),
  derived('[ufo].{getQuery,parseQuery}', '(0) -> ()', 'query'),
  derived('[normalize-url]', '(0) -> ()'),
  derived('[url-parse]', '(0) -> ()', 'whole-url'),
  derived('[url-parse]?(1)', '(0) -> ().query', 'query'),
  derived('[url-parse]?(!1)', '(0) -> ().query', 'url-part'),
  ...['href', 'origin', 'pathname', 'hash'].map((part) =>
    derived('[url-parse]', `(0) -> ().${part}`, 'url-part'),
  ),
);

const decoded = (selector: string): ModelRow => derived(selector, '(0) -> ()', 'decode');

const parsers = rows(
  decoded('[cookie].{parse,parseCookie}'),
  decoded('[content-disposition|superjson|devalue|papaparse|jsonc-parser|smol-toml].parse'),
  decoded('[destr|parse-json|gray-matter|front-matter|jwt-decode]'),
  decoded('[destr].{destr,safeDestr}'),
  // Nothing has checked who wrote these claims.
  decoded('[jwt-decode].jwtDecode'),
  decoded('[jsonwebtoken].decode'),
  decoded('[jose].{decodeJwt,decodeProtectedHeader}'),
  decoded('[js-base64].{decode,fromBase64,atob}'),
  decoded('[js-base64].Base64.decode'),
  decoded('[pako].{inflate,inflateRaw,ungzip}'),
  decoded('[csv-parse/sync].parse'),
  decoded('[xml2js].parseStringPromise'),
  decoded('[xml2js].Parser().parseStringPromise'),
  derived('[xml2js].parseString', '(0) -> (last)<1>', 'decode'),
  decoded('[fast-xml-parser].XMLParser().parse'),
);

const streams = rows(
  derived('[raw-body|get-stream]', '(0)[] -> ()'),
  derived('[get-stream].{buffer,getStreamAsBuffer}', '(0)[] -> ()'),
  derived('[micro].{buffer,text}', '(0)[] -> ()'),
  derived('[micro].json', '(0)[] -> ()', 'decode'),
);

const texts = rows(
  derived('[dedent|ts-dedent|outdent|endent]', '(1..) -> ()', 'tag'),
  derived('[dedent|ts-dedent|endent]?(!1)', '(0) -> ()'),
  derived('[common-tags].{oneLine,stripIndent,stripIndents,html,source}', '(1..) -> ()', 'tag'),
  derived('[common-tags].{oneLine,stripIndent,stripIndents,html,source}?(!1)', '(0) -> ()'),
);

// Each gives what its callback does.
const runners = rows(
  same('*.{$transaction,runExclusive,startActiveSpan}', '(*)() -> ()'),
  same('[p-queue]().add', '(0)() -> ()'),
  same('[async-retry]', '(0)() -> ()'),
  same('[bottleneck]().schedule', '(last)() -> ()'),
  same('[p-timeout]', '(0) -> ()'),
);

/** Packages that only pass their input on. */
export const passing = rows(urls, parsers, streams, texts, runners);
