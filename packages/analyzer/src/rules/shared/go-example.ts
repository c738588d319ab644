import type { RuleExample } from '../../rule-description.js';

/** Two handlers that differ in their bodies. `imports` are the paths that either needs. */
export function goExample(imports: readonly string[], buggy: string, fixed: string): RuleExample {
  const file = (body: string): string => {
    const used = imports.filter((path) =>
      body.includes(
        `${path
          .replace(/\/v\d+$/, '')
          .split('/')
          .at(-1)}.`,
      ),
    );
    const paths = [...new Set(['net/http', ...used])].sort().map((path) => `\t"${path}"\n`);
    const lines = body.split('\n').map((line) => `\t${line}\n`);
    return `package web\n\nimport (\n${paths.join('')})\n\nfunc Handle(w http.ResponseWriter, r *http.Request) {\n${lines.join('')}}`;
  };
  return { file: 'web.go', buggy: file(buggy), fixed: file(fixed) };
}
