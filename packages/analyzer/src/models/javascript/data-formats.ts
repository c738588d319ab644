import { allBut, copy, derived, encoder, rows, same, sanitizer } from '../rows.js';
import type { ModelRow } from '../schema.js';

const objects = rows(
  same('[object-assign|object.assign|extend-shallow|mixin-deep|utils-merge]', '(0) -> ()'),
  copy(
    '[object-assign|object.assign|extend-shallow|mixin-deep|utils-merge|deep-extend|xtend/mutable]',
    '(1..) -> (0)',
    '(*) -> ()',
  ),
  // A leading `true` asks for a deep copy, and moves the target one place on.
  copy('[extend|node.extend|just-extend]?(!0=true)', '(1..) -> (0)', '(*) -> ()'),
  copy('[extend|node.extend|just-extend]?(0=true)', '(2..) -> (1)', '(1..) -> ()'),
  copy('[xtend|deepmerge|defu|merge-options]', '(*) -> ()'),
  copy('[defu].defu', '(*) -> ()'),
  copy('[deepmerge].all', '(0)[] -> ()'),
  same('[clone|clone-deep]', '(0) -> ()'),
  same('[rfdc]()', '(0) -> ()'),
);

const text = rows(
  derived('[sprintf-js|sprintf].sprintf', '(*) -> ()', 'format'),
  derived('[sprintf-js].vsprintf', '(0) -> ()'),
  derived('[sprintf-js].vsprintf', '(1)[] -> ()', 'join'),
  derived('[strip-ansi|strip-bom|strip-indent]', '(0) -> ()'),
  derived('[query-string|fast-querystring].parse', '(0) -> ()', 'query'),
  derived('[js-yaml].{load,safeLoad}', '(0) -> ()', 'decode'),
  derived('[yaml|json5|ini|toml|secure-json-parse].parse', '(0) -> ()', 'decode'),
  derived('[json5].stringify', '(0)** -> ()'),
  derived('[json-stringify-safe|fast-safe-stringify|json-stable-stringify]', '(0)** -> ()', 'json'),
  derived('[iconv-lite].{decode,encode}', '(0) -> ()', 'decode'),
);

// Parentheses and a single quote are enough to add a condition to a query.
const loosely = (selector: string, flow: string): ModelRow =>
  encoder(selector, flow, allBut("%-_.!~*'()"), 'sql', 'xpath');

const queries = rows(
  loosely('[querystring].{stringify,encode}', '(0)** -> ()'),
  loosely('[querystring].escape', '(0) -> ()'),
  loosely('[fast-querystring].stringify', '(0)** -> ()'),
  encoder('[qs|query-string].stringify?(!1.encode=false)', '(0)** -> ()', allBut('%-_.~')),
  derived('[qs|query-string].stringify?(1.encode=false)', '(0)** -> ()'),
);

const digests = rows(
  sanitizer('[uuid].{v1,v3,v4,v5,v6,v7}'),
  sanitizer('[md5|sha1|object-hash]'),
  sanitizer('[crypto].{hash,randomUUID,randomBytes,randomInt,pbkdf2Sync,scryptSync}'),
  sanitizer('[crypto-js].{MD5,SHA1,SHA256,SHA512,HmacSHA1,HmacSHA256}'),
  sanitizer('[bcrypt|bcryptjs|argon2].{hash,hashSync,compare,compareSync,verify}'),
);

export const dataFormats = rows(objects, text, queries, digests);
