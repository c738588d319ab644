import { alias, guard, rows, sanitizer } from '../rows.js';

// Whatever these are made from, their text has no character that a sink reads as syntax.
const UUID = '[github.com/google/uuid|github.com/gofrs/uuid|github.com/satori/go.uuid]';

const ids = rows(
  alias(
    'Uuid',
    `${UUID}.{UUID,New,NewRandom,NewV4,NewV7,Must,Parse,MustParse,FromString,FromStringOrNil}()`,
  ),
  guard('safe', `${UUID}.{Parse,Validate,FromString}`),
  sanitizer(`${UUID}.{MustParse,FromStringOrNil,Must,NewMD5,NewSHA1}`),
  sanitizer('#Uuid.String'),
);

const times = rows(
  alias(
    'Time',
    '[time].{Time,Duration,Now,Date,Unix,UnixMilli,Parse,ParseInLocation,ParseDuration,Since}()',
    '#Time.{Add,AddDate,Sub,In,UTC,Local,Truncate,Round}()',
  ),
  guard('safe', '[time].{ParseDuration,LoadLocation}'),
  sanitizer('[time].{Parse,ParseInLocation,Duration,Date,Unix,UnixMilli,Since,Until,Sleep}'),
  sanitizer(
    '#Time.{Format,String,Unix,UnixMilli,UnixNano,Add,AddDate,Sub,In,UTC,Local,Truncate,Round,Before,After,Equal,IsZero,Year,Month,Day,Seconds}',
  ),
);

const HASHES =
  '[crypto/md5|crypto/sha1|crypto/sha256|crypto/sha512|crypto/hmac|hash/fnv|hash/crc32|github.com/cespare/xxhash]';

const hashes = rows(
  alias('Digest', `${HASHES}.{New,New32,New32a,New64,New64a,NewIEEE}()`, '[hash].Hash()'),
  sanitizer(`${HASHES}.{New,Sum,Sum224,Sum256,Sum384,Sum512,Sum64,Sum64String,ChecksumIEEE,Equal}`),
  sanitizer('#Digest.{Write,Sum,Sum32,Sum64}'),
  sanitizer('[crypto/subtle].ConstantTimeCompare'),
);

export const plainValues = rows(ids, times, hashes);
