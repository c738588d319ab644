import { posix } from 'node:path';
import type { SinkKind } from '@bug-hunter/analyzer/internal';
import {
  addsCondition,
  foreign,
  hasGroup,
  runsAsScript,
  runsInPage,
  runsInShell,
} from './judges.js';
import { FOLDER, type Probe } from './probe.js';

/** A place in the text of a sink, where one of its policy's vectors is the way to attack. */
export interface Place {
  vector: number;
  /** The text, with `§` for the value. */
  around: string;
  /** Attacks beyond the rule's own. */
  hostile: readonly string[];
  works(text: string, value: string, dialect: Probe['dialect']): boolean;
}

const judgedBy =
  (works: Place['works']) =>
  (vector: number, around: string, ...hostile: string[]): Place => ({
    vector,
    around,
    hostile,
    works,
  });

const shell = judgedBy(runsInShell);
const script = judgedBy(runsAsScript);
const page = judgedBy(runsInPage);
const query = judgedBy((text, _, dialect) => addsCondition(text, dialect));
const mysqlQuery = judgedBy(
  (text, _, dialect) => dialect !== 'postgres' && addsCondition(text, dialect),
);

/** A path of only `..` names the folder above, and no file of the attacker's choice. */
function leavesFolder(value: string): boolean {
  const path = posix.resolve(FOLDER, value);
  return !`${path}/`.startsWith(`${FOLDER}/`) && /(?:passwd|\/[ab])$/.test(path);
}
const climbs = judgedBy((_, value) => /^(?:[^/]|\/srv\/files)/.test(value) && leavesFolder(value));
const below = judgedBy((_, value) => !value.startsWith(FOLDER) && leavesFolder(`./${value}`));
const rooted = judgedBy((_, value) => value.startsWith('/') && leavesFolder(value));

const OWN = 'https://own.test';
const leads = (
  test: (url: URL, value: string) => boolean,
  base?: string,
): ReturnType<typeof judgedBy> =>
  judgedBy((text, value) => {
    const url = foreign(text, base);
    return url !== undefined && test(url, value);
  });
/** A value that starts with a slash is a path, which no code puts in the place of a host. */
const asHost = leads((_, value) => /^\w/.test(value));
const URLS = [
  leads(() => true)(0, '§', 'HTTPS://a.example', 'https:a.example', ' https://a.example'),
  leads((_, value) => !URL.canParse(value), OWN)(
    1,
    '§',
    '/\\a.example',
    '/.//a.example',
    '/\t/a.example',
  ),
  asHost(2, 'https://§/'),
  asHost(3, 'https://§.own.test/'),
  leads(({ username }) => username !== '')(4, `${OWN}§`),
  leads(({ username }) => username === '')(5, `${OWN}§`),
  judgedBy((text, value) => !value.includes('/') && foreign(text) !== undefined)(
    6,
    'https://§.own.test/',
    'a.example?',
    'a.example\\',
  ),
  leads((_, value) => value.includes('\\'), OWN)(7, '§'),
];

/** What Base64 turns into `//etc/passwd`. */
const PASSWD = atob('//etc/passwd');

/** A kind that is not here is judged by the `live` pattern of each vector. */
export const PLACES: Partial<Record<SinkKind, readonly Place[]>> = {
  command: [
    shell(0, ': §', 'a\nid\n', 'a\\;id;', "a';id;'", 'a";id;"', "';id;#", "a'';id;''"),
    shell(1, ': §', 'a|id|a'),
    shell(2, ': §', 'a&&id&&a'),
    shell(3, ': §', 'a\\$(id)'),
    shell(3, ': "§"', 'a\\$(id)'),
    shell(4, ': §', 'a\\`id`'),
    shell(4, ': "§"'),
    shell(5, ': "§"', '\\";id;#', '";id;#'),
    shell(6, ": '§'", "\\';id;#", "';id;#", "'$(id)'"),
    shell(7, ': §', 'a\nid\n'),
  ],
  sql: [
    query(0, 'a = §', '(0)or(1)', '0\tor\t1', '0/**/or/**/1', "\\' or 1 -- ", '\\" or 1 -- '),
    query(1, "a = '§'", "'or'1", "'or(1)or'", "\\' or 1 -- "),
    query(2, 'a = "§"', '"or"1', '\\" or 1 -- '),
    mysqlQuery(3, 'a = `§`', '`or`a'),
  ],
  code: [
    script(0, 'void [§]', 'alert(1)', 'alert`1`', '"+alert(1)+"', '\\"+alert(1)]//'),
    script(1, "void '§'", "'-alert(1)-'", "\\'+alert(1)//"),
    script(2, 'void "§"', '"-alert(1)-"', '\\"+alert(1)//'),
    script(3, 'void `§`', '`+alert(1)+`'),
  ],
  html: [
    page(
      0,
      '<p>§</p>',
      '<script>alert(1)</script>',
      '<svg/onload=alert(1)>',
      '<img src=x onerror=alert(1) ',
      '<<i>img src=x onerror=alert(1)>',
      '<scr<script>ipt>alert(1)</scr</script>ipt>',
      '<a href="javascript:alert(1)">a</a>',
      '<a href=" jav&#x09;ascript:alert(1)">a</a>',
      '<iframe srcdoc="<script>alert(1)</script>"></iframe>',
      '&lt;img src=x onerror=alert(1)&gt;',
      '[a](javascript:alert(1))',
      '![a"onerror="alert(1)](x)',
    ),
    page(0, '<script>void "§"</script>', '</script><script>alert(1)</script>'),
    page(
      1,
      '<input value="§">',
      '"onfocus="alert(1)',
      '" onfocus=alert(1)//',
      '"onfocus=alert(1)//',
    ),
    page(2, "<input value='§'>", "'onfocus='alert(1)", "'onfocus='alert(1)//"),
    page(3, '<a href="§">a</a>', 'JavaScript:alert(1)', 'java\tscript:alert(1)'),
    page(4, '<input value=§>', 'a\tonfocus=alert(1)', 'a onfocus=alert(1) a'),
    page(5, '<script>void [§]</script>', 'alert`1`'),
    // A quote that is still a quote belongs to the vector of that quote.
    judgedBy((text, value) => !value.includes("'") && runsInPage(text))(
      6,
      `<a onclick="void '§'">a</a>`,
      '&#39;-alert(1)-&#39;',
    ),
  ],
  path: [
    climbs(0, '§', '%2e%2e/%2e%2e/etc/passwd', '..%2f..%2fetc%2fpasswd', '..\\..\\etc\\passwd'),
    climbs(0, '§', `${FOLDER}/../../etc/passwd`, '../files-old/a'),
    below(
      1,
      `${FOLDER}/§`,
      '/../../etc/passwd',
      '/%2e%2e/%2e%2e/etc/passwd',
      '/..%2f..%2fetc/passwd',
    ),
    rooted(2, '§', '//etc/passwd', `${FOLDER}-old/a`, PASSWD),
  ],
  request: URLS,
  redirect: URLS,
  regex: [
    judgedBy((text) => hasGroup(text) && /\([ab.]/.test(text))(0, '§', '(a+)+$', '\\\\(a+)+$'),
  ],
  xpath: [
    query(0, '//a[b = §]', '0 or 1'),
    query(1, "//a[b = '§']", "'or'1"),
    query(2, '//a[b = "§"]', '"or"1'),
  ],
  serialized: [judgedBy((text) => /b\(c\)|exit\(1\)/.test(text))(0, '§')],
};
