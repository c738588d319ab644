import { allBut, derived, encoder, rows } from '../rows.js';

const JSON_MODULES = '[json|ujson|orjson|simplejson]';
const BASE64 = '[base64].{b64encode,standard_b64encode}';

export const dataFormats = rows(
  derived(`${JSON_MODULES}.{loads,load}`, '(0) -> ()', 'decode'),
  derived(`${JSON_MODULES}.dumps`, '(0)** -> ()', 'json'),
  derived('[flask].json.loads', '(0) -> ()', 'decode'),
  derived('[ast].literal_eval', '(0) -> ()', 'decode'),
  derived('[yaml].{safe_load,safe_load_all,full_load}', '(0) -> ()', 'decode'),
  derived(
    '[base64].{b64decode,urlsafe_b64decode,standard_b64decode,decodebytes,decodestring}',
    '(0) -> ()',
    'decode',
  ),
  derived('[binascii].{unhexlify,a2b_base64,a2b_hex}', '(0) -> ()', 'decode'),
  derived('[zlib|gzip|bz2].decompress', '(0) -> ()', 'decode'),
  derived('[codecs].decode', '(0) -> ()', 'decode'),
  derived('{bytes,bytearray}.fromhex', '(0) -> ()', 'decode'),
  encoder('[base64].urlsafe_b64encode', '(0|s) -> ()', allBut('_-=')),
  encoder(`${BASE64}?(!0=encode)`, '(0|s) -> ()', allBut('+/=')),
  // Only a byte that UTF-8 never has can put a slash first.
  encoder(`${BASE64}?(0=encode)`, '(0) -> ()', allBut('+=')),
);
