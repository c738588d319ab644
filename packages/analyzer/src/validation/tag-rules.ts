import { LONG_TEXT, all, any, type Knowledge } from '../checks/knowledge.js';
import { SAFE, SHORT, UNREAD, matching, ruleNamed, shown } from './rules-of-fields.js';

/** Beside those that other libraries name alike. */
const PLAIN =
  /^(?:in|oneofci|eq|isdefault|uuid\w+|md[45]|sha\d+|e164|rgba?|hsla?|latitude|longitude|iso\d\w+|country_code|bcp47\w+|duration|mongodb|mac|range|alphadash|alpha(?:num)?unicode|base32|base64(?:raw)?url)$/;
const OF_HOSTS = /^(?:hostname_\w+|dns_\w+|cidr\w*|(?:ip|tcp|udp)[46]?_addr)$/;
/** These let any attack through. */
const OPEN =
  /^(?:-|omit\w+|required\w*|excluded_\w+|skip_unless|min|minsize|gte?|ne|ne_ignore_case|\w+field|unique|(?:print)?ascii|lowercase|uppercase|json|html|file|filepath|dir|dirpath|contains\w*|endswith|endsnotwith|include|notin|noneof\w*|default|keys|endkeys|structonly|nostructlevel|cron|datauri|)$/;
const ALPHABETS: Readonly<Record<string, string>> = {
  alphadashdot: String.raw`\w.-`,
  alphaspace: 'a-zA-Z ',
  alphanumspace: 'a-zA-Z0-9 ',
  base64: 'a-zA-Z0-9+/=',
  jwt: String.raw`\w.-`,
  timezone: String.raw`\w/+-`,
};

function shownBy(rule: string): Knowledge | undefined {
  const [, written = '', given = ''] = /^\s*([^=(]*)[=(]?(.*)$/s.exec(rule) ?? [];
  const name = written.toLowerCase();
  const text = (rule.includes('=') ? given : given.slice(0, -1))
    .replaceAll('0x2C', ',')
    .replaceAll('0x7C', '|')
    .replaceAll('\\\\', '\\');
  if (PLAIN.test(name)) return SAFE;
  if (OF_HOSTS.test(name)) return ruleNamed('hostname');
  if (Object.hasOwn(ALPHABETS, name))
    return matching({ source: `^[${ALPHABETS[name]}]*$`, flags: '' });
  switch (name) {
    case 'max':
    case 'len':
    case 'lt':
    case 'lte':
    case 'size':
    case 'maxsize':
      return Number(text) < LONG_TEXT ? SHORT : undefined;
    case 'excludes':
    case 'excludesrune':
    case 'exclude':
      return shown({ is: 'without', text });
    case 'excludesall':
      return all([...text].map((one) => shown({ is: 'without', text: one })));
    case 'startswith':
      return shown({ is: 'prefixed', text });
    case 'startsnotwith':
      return shown({ is: 'unprefixed', text });
    case 'http_url':
    case 'https_url':
      return shown({ is: 'prefixed', text: 'http' });
    default:
      // Any other is a rule that the application has added.
      return OPEN.test(name) ? undefined : (ruleNamed(name) ?? UNREAD);
  }
}

/**
 * What a tag's rules show of a field, or of an element of it. Those of go-playground/validator stand
 * between commas, and the capitalised ones of Macaron between semicolons.
 */
export function shownByTag(tag: string, isOfElement: boolean): Knowledge | undefined {
  if (/^[A-Z]/.test(tag)) return isOfElement ? undefined : all(tag.split(';').map(shownBy));
  const rules = tag.split(',');
  const dive = rules.lastIndexOf('dive');
  if (dive < 0 && isOfElement) return undefined;
  return all(rules.slice(dive + 1).map((rule) => any(rule.split('|').map(shownBy))));
}
