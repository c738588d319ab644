import { alias, derived, guard, inert, rows, same, sanitizer } from '../rows.js';

const slices = rows(derived('*.slice', 'this -> ()', 'part'), same('*.slice', 'this[] -> ()[]'));

// The lowering puts the text in the place of a format that its file writes out.
const formats = rows(
  derived('*.$quote', 'this -> ()', 'json'),
  derived('[fmt].{Sprintf,Errorf}', '(0) -> ()'),
  derived('[fmt].{Sprintf,Errorf}', '(1..) -> ()', 'format'),
  derived('[fmt].{Sprint,Sprintln}', '(*) -> ()', 'join'),
  derived('[fmt].{Append,Appendf,Appendln}', '(*) -> ()', 'join'),
  derived('[fmt].Fprintf', '(1) -> (0)', 'append'),
  derived('[fmt].Fprintf', '(2..) -> (0)', 'format'),
  derived('[fmt].{Fprint,Fprintln}', '(1..) -> (0)', 'append'),
  derived('[fmt].Sscanf', '(0) -> (2..)', 'maybe'),
  inert('[fmt].{Print,Printf,Println}'),
);

const conversions = rows(
  guard('safe', '[strconv].{Atoi,ParseInt,ParseUint,ParseFloat,ParseBool}'),
  sanitizer('[strconv].{Itoa,FormatInt,FormatUint,FormatFloat,FormatBool}'),
  derived('[strconv].{Quote,QuoteToASCII}', '(0) -> ()', 'json'),
  derived('[strconv].Unquote', '(0) -> ()', 'decode'),
  derived('[unsafe].{String,StringData,Slice,SliceData}', '(0) -> ()'),
  derived('[github.com/spf13/cast].{ToString,ToStringE}', '(0) -> ()'),
  same(
    '[github.com/spf13/cast].{ToStringSlice,ToSlice,ToStringMap,ToStringMapString}',
    '(0) -> ()',
  ),
  sanitizer(
    '[github.com/spf13/cast].{ToInt,ToIntE,ToInt32,ToInt64,ToInt64E,ToUint,ToUint32,ToUint64,ToUint64E,ToFloat64,ToBool,ToTime,ToDuration}',
  ),
);

const ERRORS = '[errors|github.com/pkg/errors|github.com/cockroachdb/errors|golang.org/x/xerrors]';

const errors = rows(
  alias('Error', `${ERRORS}.{New,Newf,Errorf}()`, '[fmt].Errorf()'),
  derived(`${ERRORS}.{New,Newf,Errorf,Join}`, '(*) -> ()', 'join'),
  derived(`${ERRORS}.{Wrap,Wrapf,WithMessage,WithMessagef}`, '(*) -> ()', 'join'),
  same(`${ERRORS}.{Unwrap,Cause,WithStack}`, '(0) -> ()'),
  sanitizer(`${ERRORS}.{Is,As}`),
  derived('*.Error?(!0)', 'this -> ()'),
);

export const builtIns = rows(slices, formats, conversions, errors);
