import type { ParsedSource, SourceFacts } from '../language.js';
import { collectSignals, type RiskSignal } from './signals.js';

const COMMENT_LINE = /^[ \t]*(?:\/\/|#(?![[!])|\/?\*|--[ \t]).*/gm;

// Every repetition is bounded: the text is untrusted.
const PATTERNS: Readonly<Record<RiskSignal, RegExp>> = {
  request:
    /\breq(?:uest)?\.(?:args|form|files|json|query|body|params|GET|POST|cookies|headers|getParameter)\b|\$_(?:GET|POST|REQUEST|COOKIE|FILES)\b|@\w{1,40}\.(?:route|get|post|put|patch|delete)\(|@(?:Get|Post|Put|Delete|Request)Mapping\b|\[Http(?:Get|Post|Put|Delete)\b|#\[(?:get|post|put|delete)\(|\bhttp\.(?:Request|HandleFunc)\b|\b(?:gin|echo)\.Context\b|\bHttp(?:Servlet)?Request\b|\bparams\[:/,
  'other-input':
    /\bargv\b|\bARGV\b|\bos\.Args\b|\benv::args\b|\b(?:stdin|argparse|scanf|recv|recvfrom)\b/,
  command:
    /\b(?:subprocess\.|child_process|exec\.Command|ProcessBuilder|Process\.Start|Command::new|Open3\.|System\.cmd|os\.execute|getRuntime\(\)\.exec)|\b(?:system|popen|shell_exec|passthru|proc_open|exec[lv]p?e?)\(/,
  'dynamic-code':
    /(?<![.\w])(?:eval|exec|unserialize|loadstring)[( ]|\b(?:pickle\.loads?|yaml\.load|Marshal\.load|ObjectInputStream|BinaryFormatter|render_template_string)\b/,
  database:
    /\b(?:SELECT\s[^\n]{1,200}\sFROM|INSERT INTO|DELETE FROM|UPDATE \w{1,64} SET)\b|\.(?:execute|executeQuery|executemany|QueryRow|find_by_sql)\(|\b(?:mysqli?_query|SqlCommand|sqlalchemy|pymongo)\b|database\/sql/,
  filesystem:
    /(?<![.\w])f?open\(|\b(?:file_(?:get|put)_contents|send_file|FileInputStream|FileOutputStream|readFileSync|writeFileSync)\b|\b(?:os\.(?:Open|Create|ReadFile|WriteFile|remove)|shutil\.|Files?\.(?:[Rr]ead|[Ww]rite|[Oo]pen)|fs::)/,
  network:
    /\b(?:(?:requests|httpx)\.(?:get|post|put|request)|http\.(?:Get|Post|NewRequest)|urlopen|curl_exec|HttpClient|HttpURLConnection|RestTemplate|Net::HTTP|reqwest)\b/,
  markup:
    /\b(?:innerHTML|html_safe|mark_safe|Html\.Raw|template\.HTML|sendRedirect|redirect_to)\b|\b[rR]edirect\(|<%-|\{\{\{|\{!!|\| ?safe\b/,
  auth: /\b(?:jwt|bcrypt|argon2|oauth2?|authenticate|authorize|(?:check|verify)_?password|password_verify|login_required|PreAuthorize)\b/i,
  payment: /\b(?:stripe|braintree|paypal|adyen)\b/i,
  crypto: /\b(?:hashlib|hmac|openssl|MessageDigest|Cipher|cryptography)\b|"crypto\//,
  concurrency:
    /\b(?:go func|async (?:def|fn)|threading|pthread_create|synchronized|Mutex|ExecutorService|thread::spawn)\b/,
};

/** The facts of a file that was not parsed: no structure, only what its words suggest. */
export function textFacts(text: string): SourceFacts {
  const code = text.replace(COMMENT_LINE, '');
  return {
    symbols: [],
    imports: [],
    calls: [],
    ...collectSignals((signal) => PATTERNS[signal].test(code)),
  };
}

export function unparsed(
  text: string,
  status: 'no-parser' | 'too-deep' | 'unparsable',
  detail: string,
): ParsedSource {
  return { status, detail, ...textFacts(text), gaps: [] };
}
