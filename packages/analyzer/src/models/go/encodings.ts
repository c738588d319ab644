import { alias, allBut, derived, encoder, copy, guard, rows, same, sanitizer } from '../rows.js';

const formats = rows(
  alias(
    'Json',
    '[encoding/json|github.com/goccy/go-json|github.com/json-iterator/go|github.com/bytedance/sonic|github.com/segmentio/encoding/json]',
    '[github.com/json-iterator/go].{ConfigCompatibleWithStandardLibrary,ConfigDefault,ConfigFastest}',
  ),
  alias(
    'OtherFormat',
    '[encoding/xml|encoding/gob|gopkg.in/yaml|go.yaml.in/yaml|sigs.k8s.io/yaml|github.com/goccy/go-yaml|github.com/ghodss/yaml]',
    '[github.com/BurntSushi/toml|github.com/pelletier/go-toml|github.com/vmihailenco/msgpack]',
  ),
  alias('Decoder', '#{Json,OtherFormat}.{Decoder,NewDecoder}()'),
  derived(
    '#{Json,OtherFormat}.{Unmarshal,UnmarshalStrict,UnmarshalString,UnmarshalFromString,Decode}',
    '(0) -> (1)',
    'decode',
  ),
  derived('#{Json,OtherFormat}.NewDecoder', '(0) -> ()'),
  derived('#Decoder.{Decode,DecodeElement}', 'this -> (0)', 'decode'),
  derived('#Decoder.Token', 'this -> ()', 'decode'),
  sanitizer('#Decoder.{DisallowUnknownFields,UseNumber,KnownFields,More}'),
  sanitizer('#Json.Valid'),
  same('#Json.RawMessage', '(0) -> ()'),
  // It writes angle brackets as escapes.
  { ...derived('#Json.{Marshal,MarshalIndent}', '(0)** -> ()', 'json', ['html']), removes: '<>' },
  { ...derived('#Json.NewEncoder().Encode', '(0)** -> this', 'json', ['html']), removes: '<>' },
  same('#Json.NewEncoder', '(0) -> ()'),
  derived('#OtherFormat.{Marshal,MarshalIndent}', '(0)** -> ()', 'maybe'),
  alias('CsvReader', '[encoding/csv].{Reader,NewReader}()'),
  derived('[encoding/csv].NewReader', '(0) -> ()'),
  derived('#CsvReader.{Read,ReadAll}', 'this -> ()', 'part'),
);

const GJSON = '[github.com/tidwall/gjson]';

const trees = rows(
  alias('JsonPart', `${GJSON}.{Result,Get,GetBytes,Parse,ParseBytes}()`, '#JsonPart.Get()'),
  derived(`${GJSON}.{Get,GetBytes,Parse,ParseBytes}`, '(0) -> ()', 'decode'),
  derived('#JsonPart.{Get,String,Array,Map,Value}', 'this -> ()'),
  sanitizer('#JsonPart.{Int,Uint,Float,Bool,Time,Exists}'),
  derived(
    '[github.com/mitchellh/mapstructure|github.com/go-viper/mapstructure].{Decode,WeakDecode}',
    '(0)** -> (1)',
  ),
  copy('[github.com/jinzhu/copier].{Copy,CopyWithOption}', '(1) -> (0)'),
);

const alphabets = rows(
  alias('Base64', '[encoding/base64].{StdEncoding,RawStdEncoding}'),
  alias(
    'PlainBase',
    '[encoding/base64].{URLEncoding,RawURLEncoding}',
    '[encoding/base32].{StdEncoding,HexEncoding}',
    '[encoding/hex]',
  ),
  encoder('#Base64.EncodeToString', '(0) -> ()', allBut('+/=')),
  encoder('#PlainBase.EncodeToString', '(0) -> ()', allBut('-_=')),
  derived('#{Base64,PlainBase}.DecodeString', '(0) -> ()', 'decode'),
  guard('safe', '[encoding/hex].DecodeString'),
  derived('#{Base64,PlainBase}.Decode', '(1) -> (0)', 'decode'),
  derived('[encoding/base64].NewDecoder', '(1) -> ()', 'decode'),
);

export const encodings = rows(formats, trees, alphabets);
