import { alias, derived, guard, pieces, rows, same, sanitizer } from '../rows.js';

/** The lowering makes the first argument of these packages' functions their receiver. */
const TEXT = '[strings|bytes]';

export const builtIns = rows(
  derived('*.slice', 'this -> ()', 'part'),
  same('*.slice', 'this[] -> ()[]'),
  derived('*.$quote', 'this -> ()', 'json'),
  derived(`${TEXT}.{TrimSpace,ToLower,ToUpper}`, 'this -> ()'),
  derived(`${TEXT}.{Trim,TrimLeft,TrimRight,TrimPrefix,TrimSuffix}`, 'this -> ()', 'part'),
  pieces(`${TEXT}.{Split,SplitN,Fields}`),
  derived(`${TEXT}.Join`, 'this[] -> ()', 'join'),
  derived(`${TEXT}.ReplaceAll`, 'this -> ()', 'replace-all'),
  derived(`${TEXT}.Cut`, 'this -> ()', 'part'),
  derived(`${TEXT}.Cut`, 'this -> ().$1', 'part'),
  guard('includes', `${TEXT}.Contains`),
  guard('starts-with', `${TEXT}.HasPrefix`),
  guard('has', '[slices].Contains'),
  guard('safe', '[strconv].{Atoi,ParseInt}'),
  guard('tests', '*.MatchString'),
  sanitizer('[strconv].{Itoa,FormatInt}'),
  derived('[fmt].Sprintf', '(*) -> ()', 'format'),
  alias('Error', '[errors].New()', '[fmt].Errorf()'),
  derived('[io].ReadAll', '(0) -> ()'),
  derived('[encoding/json].Unmarshal', '(0) -> (1)', 'decode'),
  derived('[encoding/json].NewDecoder', '(0) -> ()'),
  derived('[encoding/json].NewDecoder().Decode', 'this -> (0)', 'decode'),
);
