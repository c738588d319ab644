// Usage: node evals/peers/gosec.mjs DIR [FILE...]
// Runs gosec on the packages of these files, or on all, and prints SARIF. gosec's own SARIF names
// a file from its package's folder, and does not tell that a package failed to type-check.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';

const [folder = '.', ...files] = process.argv.slice(2);
const root = resolve(folder);
const packages = new Set(files.filter((file) => file.endsWith('.go')).map((file) => dirname(file)));
const paths = (files.length > 0 ? [...packages] : ['...']).map((path) => join(root, path));

/**
 * The files that these packages and their imports embed and that are missing, as a front end is
 * until it is built. Without them no package that needs one compiles.
 * @param {string} cwd
 */
function missingEmbeds(cwd) {
  const format = '{{if .Error}}{{range .EmbedPatterns}}{{$.Dir}}/{{.}}\n{{end}}{{end}}';
  const args = ['list', '-e', '-deps', '-f', format, files.length > 0 ? '.' : './...'];
  return (spawnSync('go', args, { cwd, encoding: 'utf8' }).stdout?.match(/.+/g) ?? [])
    .map((pattern) => pattern.replace('/all:', '/').replaceAll('*', 'x'))
    .filter((path) => !existsSync(path));
}

const scratch = mkdtempSync(join(tmpdir(), 'gosec-'));
const [empty, overlay] = [join(scratch, 'empty'), join(scratch, 'overlay.json')];
const missing = (files.length > 0 ? paths : [root]).flatMap(missingEmbeds);
writeFileSync(empty, '');
writeFileSync(
  overlay,
  JSON.stringify({ Replace: Object.fromEntries(missing.map((path) => [path, empty])) }),
);

const { stdout, stderr, error } = spawnSync('gosec', ['-fmt=json', ...paths], {
  cwd: root,
  env: { ...process.env, GOFLAGS: `${process.env.GOFLAGS ?? ''} -overlay=${overlay}` },
  encoding: 'utf8',
  maxBuffer: Infinity,
});
rmSync(scratch, { recursive: true });
if (error || !stdout) {
  console.error(error?.message ?? stderr);
  process.exit(2);
}

/** @typedef {{ rule_id: string, details: string, file: string, line: string, cwe?: { id: string } }} Issue */
/** @type {{ Issues: Issue[] | null, 'Golang errors': object, GosecVersion: string }} */
const report = JSON.parse(stdout);
const results = (report.Issues ?? []).map(({ rule_id: ruleId, details, file, line, cwe }) => ({
  ruleId,
  message: { text: details },
  taxa: cwe ? [{ id: cwe.id, toolComponent: { name: 'CWE' } }] : [],
  locations: [
    {
      physicalLocation: {
        artifactLocation: { uri: encodeURI(relative(root, file).replaceAll('\\', '/')) },
        region: { startLine: Number.parseInt(line) },
      },
    },
  ],
}));
const tool = { driver: { name: 'gosec', version: report.GosecVersion } };
console.log(JSON.stringify({ version: '2.1.0', runs: [{ tool, results }] }));
// Its taint rules pass over a package that does not type-check.
const isWhole = Object.keys(report['Golang errors']).length === 0 && !/skipping SSA/.test(stderr);
process.exitCode = isWhole ? 0 : 2;
