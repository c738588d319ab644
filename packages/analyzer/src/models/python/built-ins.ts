import {
  alias,
  allBut,
  copy,
  derived,
  escaper,
  guard,
  kindsBut,
  pieces,
  rows,
  same,
  sanitizer,
  sink,
} from '../rows.js';

/** The values of Werkzeug's `type` that give no text. */
const PARSED = 'type=int|float|bool|UUID|Decimal|fromisoformat';
const ALPHANUMERIC = '0=isalnum|isalpha|isdigit';

const strings = rows(
  derived(
    '*.{strip,lstrip,rstrip,lower,upper,casefold,title,capitalize,swapcase,encode,decode,zfill,ljust,rjust,center,expandtabs,read,readline,getvalue,chunks}',
    'this -> ()',
  ),
  derived('*.{partition,rpartition,removeprefix,removesuffix,__getslice__}', 'this -> ()', 'part'),
  pieces('*.{split,rsplit,splitlines,readlines}'),
  derived('*.replace?(!2)', 'this -> ()', 'replace-all'),
  derived('*.replace?(2)', 'this -> ()', 'replace'),
  derived('*.replace', '(1) -> ()', 'join'),
  derived('*.translate?(!1)', 'this -> ()', 'maybe'),
  derived('*.join', '(0)[] -> ()', 'join'),
  derived('*.{format,substitute,safe_substitute}', 'this -> ()'),
  derived('*.format', '(*) -> ()', 'join'),
  derived('*.{format,substitute,safe_substitute}', '(**)[] -> ()', 'join'),
  derived('*.{format_map,substitute,safe_substitute}', '(0)[] -> ()', 'join'),
  derived('{str,repr,bytes,bytearray,format,unicode}', '(0) -> ()'),
  derived('[textwrap].{dedent,indent,shorten,fill}', '(0) -> ()'),
  derived('[unicodedata].normalize', '(1) -> ()'),
  derived('[io].{BytesIO,StringIO,TextIOWrapper}', '(0) -> ()'),
  derived('[StringIO|cStringIO].StringIO', '(0) -> ()'),
  sanitizer('{int,float,bool,abs,round,hash,ord,hex,range,print,type,id,hasattr,callable}'),
  sanitizer('sum?(!1|start)'),
  sanitizer('[uuid].{UUID,uuid3,uuid5}'),
  sanitizer('[decimal].Decimal'),
  sanitizer('[hashlib].*'),
  sanitizer('[math].{ceil,floor,trunc,fabs,sqrt,exp,pow,log,log2,log10}'),
  sanitizer('[random].{randint,randrange,uniform,getrandbits,randbytes}'),
  sanitizer('[secrets].{randbelow,randbits,token_bytes,token_hex,token_urlsafe}'),
  sanitizer('[time].{strptime,localtime,gmtime,ctime}'),
  // An IPv6 address may end in a zone, which is any text with no slash.
  escaper('[ipaddress].{ip_address,ip_network,ip_interface,IPv6Address}', '/', 'path'),
  escaper(
    '[ipaddress].{IPv4Address,IPv4Network}',
    allBut('./'),
    'command',
    'sql',
    'html',
    'code',
    'template',
  ),
  sanitizer('[datetime].{datetime,date,time,timedelta}'),
  sanitizer('[datetime].{datetime,date}.{fromisoformat,fromtimestamp,fromordinal}'),
  sanitizer('[datetime].datetime.{strptime,combine,utcfromtimestamp}'),
  // All that is no code of the format stays as it is.
  derived('*.strftime', '(0|format) -> ()'),
  derived('[datetime].{datetime,date}.strftime', '(1|format) -> ()'),
  sanitizer('*.{endswith,count,hex,hexdigest,digest,isoformat,timestamp}'),
);

const collections = rows(
  same('*.{__getslice__,values,getlist,getall,get_list}?(!0)', 'this[] -> ()[]'),
  same(`*.{getlist,getall,get_list}?(!1|${PARSED})`, 'this[0] -> ()[]'),
  same(`*.{get,getone,pop,setdefault}?(!2|${PARSED})`, 'this[0] -> ()'),
  same('*.{get,getone,pop,setdefault}', '(1|default) -> ()'),
  sanitizer(`*.get?(2|${PARSED})`),
  sanitizer(`*.getlist?(1|${PARSED})`),
  same('*.setdefault', '(1) -> this[0]'),
  same('*.{append,add,appendleft}', '(0) -> this[]'),
  same('*.insert', '(1) -> this[]'),
  same('*.extend', '(0)[] -> this[]'),
  same('*.keys', 'this{} -> ()[]'),
  same('*.items', 'this{} -> ()[].0', 'this[] -> ()[].1'),
  copy('*.update', '(0) -> this', '(**) -> this'),
  copy('*.{copy,dict,to_dict,model_dump}', 'this -> ()'),
  copy('dict', '(0) -> ()', '(**) -> ()'),
  same('dict', '(0)[].1 -> ()[]'),
  same('{list,tuple,set,frozenset,sorted,reversed,iter}', '(0)[] -> ()[]'),
  same('{next,min,max}', '(0)[] -> ()'),
  same('[random|secrets].choice', '(0)[] -> ()'),
  same('[random].{choices,sample}', '(0|population)[] -> ()[]'),
  same('[fnmatch].filter', '(0)[] -> ()[]'),
  same('sum?(1|start)', '(0)[][] -> ()[]'),
  same('enumerate', '(0)[] -> ()[].1'),
  same('zip', '(0)[] -> ()[].0', '(1)[] -> ()[].1'),
  same('map', '(1)[] -> (0)<0>', '(0)() -> ()[]'),
  sanitizer(`filter?(${ALPHANUMERIC})`, ...kindsBut('key')),
  same(`filter?(!${ALPHANUMERIC})`, '(1)[] -> (0)<0>', '(1)[] -> ()[]'),
  same('[copy].{copy,deepcopy}', '(0) -> ()'),
  copy('[collections].OrderedDict', '(0) -> ()'),
  copy('[dataclasses].asdict', '(0) -> ()'),
  copy('[types].SimpleNamespace', '(**) -> ()'),
);

const concurrency = rows(
  same('[asyncio].{run,create_task,ensure_future,wait_for,shield}', '(0) -> ()'),
  same('[asyncio].gather', '(*) -> ()[]'),
  alias('Worker', '[threading].Thread', '[multiprocessing].Process'),
  [0, 1, 2].flatMap((at) => [
    ...same('#Worker', `(args).${at} -> (target)<${at}>`),
    ...same('*.{submit,add_task}', `(${at + 1}) -> (0)<${at}>`),
    ...same('*.run_in_executor', `(${at + 2}) -> (1)<${at}>`),
  ]),
  same('*.run_in_executor', '(1)() -> ()'),
);

const tests = rows(
  guard('starts-with', '*.startswith'),
  guard('position', '*.find'),
  guard(
    'safe-receiver',
    '*.{isdigit,isdecimal,isnumeric,isalnum,isalpha,isidentifier}',
    ...kindsBut('key'),
  ),
  // As statements, these raise on any other text.
  guard('safe', '{int,float}'),
  guard('safe', '[uuid].UUID'),
  guard('safe', '[datetime].datetime.strptime?(1)', 'path'),
  guard('safe', '[datetime].{datetime,date}.fromisoformat', 'path'),
  guard('safe', '[ipaddress].{ip_address,IPv6Address}', 'path'),
  guard('safe', '[ipaddress].{IPv4Address,IPv4Network}', 'command', 'sql', 'path', 'html'),
);

export const builtIns = rows(
  strings,
  collections,
  concurrency,
  tests,
  sink('code', '{eval,exec}(0)', 'python'),
  sink('code', '[PIL].ImageMath.{eval,unsafe_eval}(0)', 'python'),
  sink('code', '[timeit].timeit(0|stmt)', 'python'),
  // Whatever pandas makes, and whatever is taken from that.
  alias('DataFrame', '[pandas|geopandas].*()', '#DataFrame.*', '#DataFrame()'),
  sink('code', '*.{query,eval}(0|expr)', 'pandas'),
  sink('code', '[pandas].eval(0|expr)', 'pandas'),
  derived('compile', '(0|source) -> ()'),
);
