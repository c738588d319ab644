/**
 * What is blanked out of the code before it is digested. Stored baselines rest on exactly these
 * patterns, so they belong to the fingerprint's version and do not follow `maskSecrets`.
 */
const SECRET_NAME: string =
  '(?:password|passwd|passphrase|secret|(?:api|access|private|secret)[_-]?key|' +
  '(?:_|access|auth|api|refresh)token)';

// Group 1 stays and group 2 is blanked. Repeats are bounded or end the match, so time is linear.
const PATTERNS: readonly RegExp[] = [
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----)((?:[\w+/=\s\\:,]|-(?!-))+)/g,
  /\b(AKIA|ASIA)([A-Z0-9]{16})\b/g,
  /\b(gh[pousr]_|github_pat_|glpat-|npm_(?=[A-Za-z0-9]{36})|xox[abeprs]-|AIza)([\w-]{20,})/g,
  /\b([sr]k_(?:live|test)_|whsec_)(\w{16,})/g,
  /(?<![\w-])(sk-)((?=[\w-]{0,60}\d)[\w-]{20,})/g,
  /(?<![\w-])(eyJ)([\w-]{8,2000}\.eyJ[\w-]{8,8000}\.[\w-]+)/g,
  /\b(Bearer |Basic )((?=[\w.~+/-]{0,60}\d)[\w.~+/=-]{20,})/g,
  /(:\/\/[\w.%-]{0,100}:)((?![${%<])[^\s@/'"`]{1,200})(?=@)/g,
  /(\bjwt\.(?:sign|verify)\((?:\{[^{}\n]{0,200}\}|[\w.]{1,80}), ?["']|\bcookieParser\(["'])([^"'\n]{4,200})(?=["'][,)])/g,
  /((?<![\w"'])(?:secret|secretOrKey): ?["'])([^"'\n]{4,200})(?=["'])/g,
  new RegExp(
    `(${SECRET_NAME}["']?\\s{0,3}(?:[!=]==?|=>|:=|[:=])\\s{0,3}["'\`])` +
      `((?![+.,$%{<])(?:(?!\\$\\{)[^\\s"'\`]){6,500})(?=["'\`])`,
    'gi',
  ),
];

export function blankedAnchor(code: string): string {
  const blank = (_: string, kept: string, secret: string): string =>
    kept + secret.replace(/\S/g, '*');
  return PATTERNS.reduce((blanked, pattern) => blanked.replace(pattern, blank), code);
}
