import { alias, role, rows } from '../rows.js';

const RAND = '[math/rand]';
const DRAWS =
  '{Int,Intn,IntN,Int31,Int31n,Int63,Int63n,Int64,Int64N,Uint32,Uint64,Float64,Perm,Read}';
const DIGESTS = '[crypto/md5|crypto/sha1|crypto/sha256|crypto/sha512]';

export const randomness = rows(
  // Such a source keeps 31 bits of its seed, whatever that is.
  alias('Guessable', `${RAND}.NewSource().Int63`, `${RAND}.New?(0=NewSource)().${DRAWS}`),
  alias('Seedable', `${RAND}.${DRAWS}`),
  role('seed', `${RAND}.Seed(0)`),
  alias('Clock', '[time].Now().{Unix,UnixMilli,UnixMicro,UnixNano}'),
  alias(
    'Unguessable',
    '[crypto/rand].*',
    '[crypto/hmac].New',
    '[github.com/google/uuid|github.com/gofrs/uuid|github.com/satori/go.uuid].*',
  ),
  alias(
    'Reshapes',
    '[strings|bytes|strconv].*',
    '[encoding/hex].EncodeToString',
    '[encoding/base64|encoding/base32].*.EncodeToString',
    `${DIGESTS}.*`,
  ),
  role('digest', `${DIGESTS}.{Sum,Sum224,Sum256,Sum384,Sum512}(0)`, `${DIGESTS}.New().Write(0)`),
);
