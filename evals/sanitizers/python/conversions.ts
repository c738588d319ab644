import type { Probe } from '../probe.js';

const UUID = '12345678-1234-5678-1234-567812345678';
const ADDRESSES = ['1.2.3.4', 'fe80::1', 'fe80::1%a'];
/** The harmless input stands for a number, and an attack goes in as it is. */
const NUMBER = "1 if x == 'abc' else x";
const TYPES = 'type=int|float|bool|UUID|Decimal|fromisoformat';

/** What the standard library turns into numbers, dates and digests, and its tests of a text. */
export const CONVERSIONS: Probe[] = [
  { routes: '{int,float,bool,hash,print,type,id,callable}', accepts: ['1'] },
  { routes: '{abs,round,hex,range}', call: `f(${NUMBER})` },
  { routes: 'ord', accepts: ['a'] },
  { routes: 'hasattr', call: 'f(x, x)' },
  {
    routes: 'sum?(!1|start)',
    call: ["f([1 if x == 'abc' else x])", "f([1 if x == 'abc' else [x]])"],
  },
  { routes: ['[decimal].Decimal'], accepts: ['1.5', 'NaN1'] },
  { routes: '[uuid].{uuid3,uuid5}', call: 'f(lib.NAMESPACE_URL, x)' },
  {
    routes: '[hashlib].*',
    names: "[*f.algorithms_guaranteed, 'new']",
    call: "f('md5', x.encode()) if name == 'new' else f(x.encode())",
  },
  {
    routes: [
      '[math].{ceil,floor,trunc,fabs,sqrt,exp,log,log2,log10}',
      '[random].{randrange,getrandbits,randbytes}',
      '[secrets].{randbelow,randbits,token_bytes,token_hex,token_urlsafe}',
      '[time].{localtime,gmtime,ctime}',
      '[datetime].{datetime,date}.{fromtimestamp,fromordinal}',
      '[datetime].datetime.utcfromtimestamp',
    ],
    call: `f(${NUMBER})`,
  },
  { routes: ['[math].pow', '[random].{randint,uniform}'], call: `f(${NUMBER}, ${NUMBER})` },
  { routes: '[datetime].{datetime,date,time,timedelta}', call: `f(1, 1, ${NUMBER})` },
  {
    routes: '[datetime].{datetime,date}.fromisoformat',
    accepts: ['2020-01-02', '2020-01-02T03:04'],
  },
  { routes: ['[time].strptime', '[datetime].datetime.strptime'], call: 'f(x, x)' },
  {
    routes: '[datetime].datetime.strptime?(1)',
    call: "load('datetime.datetime').strptime(x, '%Y/%m/%d')",
    accepts: ['2020/01/02'],
  },
  {
    routes: '[datetime].datetime.combine',
    call: "f(lib.date.today(), lib.time() if x == 'abc' else x)",
  },
  { routes: '[uuid].UUID', accepts: [UUID, `{${UUID}}`, `urn:uuid:${UUID}`] },
  {
    routes: '[ipaddress].{ip_address,ip_network,ip_interface,IPv6Address,IPv4Address,IPv4Network}',
    accepts: ADDRESSES,
  },
  {
    routes: ['[bson].ObjectId', '[bson].objectid.ObjectId'],
    accepts: ['0123456789ab0123456789ab'],
  },
  { routes: '*.{endswith,count}', call: 'getattr(x, name)(x)' },
  { routes: '*.hex', call: 'x.encode().hex()' },
  { routes: '*.{hexdigest,digest}', call: "getattr(load('hashlib.sha256')(x.encode()), name)()" },
  {
    routes: '*.{isoformat,timestamp}',
    call: "getattr(load('datetime.datetime').fromisoformat(x), name)()",
    accepts: ['2020-01-02T03:04:05'],
  },
  {
    routes: [`*.get?(2|${TYPES})`, `*.getlist?(1|${TYPES})`],
    call: [
      'int',
      'float',
      'bool',
      'uuid.UUID',
      'decimal.Decimal',
      'datetime.date.fromisoformat',
    ].map(
      (type) =>
        `getattr(load('werkzeug.datastructures.MultiDict')([('a', x)]), name)('a', type=${type.includes('.') ? `load('${type}')` : type})`,
    ),
    accepts: ['1', UUID, '2020-01-02'],
  },
  { routes: '[base64].urlsafe_b64encode', call: "f(x.encode('latin-1'))" },
  { routes: '[base64].{b64encode,standard_b64encode}?(!0=encode)', call: "f(x.encode('latin-1'))" },
  { routes: '[base64].{b64encode,standard_b64encode}?(0=encode)', call: 'f(x.encode())' },

  {
    routes: '*.{isdigit,isdecimal,isnumeric,isalnum,isalpha,isidentifier}',
    call: 'getattr(x, name)()',
    accepts: ['abc', '123'],
  },
  { routes: '*.startswith', call: 'x[0].startswith(x[1])' },
  { routes: '*.find', call: 'x[0].find(x[1]) != -1' },
  { routes: '[re].{match,fullmatch,search,findall}', call: 'bool(f(x[1], x[0]))' },
  {
    routes: ['#CompiledRegex.{match,fullmatch,search,findall}', '*.fullmatch'],
    call: "bool(getattr(load('re').compile(x[1]), name)(x[0]))",
  },
  { routes: '#OsPath.isabs', call: "load('os.path').isabs(x)" },
  { routes: '*.is_absolute', call: "load('pathlib.Path')(x).is_absolute()" },
  {
    routes: '*.{is_relative_to,relative_to}',
    call: "getattr(load('pathlib.Path')(x[0]), name)(x[1])",
  },
];
