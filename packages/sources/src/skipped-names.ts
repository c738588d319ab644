import type { Skip } from './path-rules.js';

const SIGNS: Readonly<Record<string, string>> = {
  '.*': '\\.\\w+',
  '.': '\\.',
  '*': '.*',
  '?': '.',
};

/** Names that a rule skips. `*` is any text, and a final `.*` is an extension. */
export class Names {
  readonly names: readonly string[];
  private readonly pattern: RegExp;

  constructor(
    readonly reason: Skip['reason'],
    names: string,
    flags: string = '',
  ) {
    this.names = names.split(' ');
    const sources = this.names.map((name) =>
      name.replace(/^\*/, '?*').replace(/\.\*$|[.*?]/g, (sign) => SIGNS[sign] ?? sign),
    );
    this.pattern = new RegExp(`^(?:${sources.join('|')})$`, `s${flags}`);
  }

  has(name: string): boolean {
    return this.pattern.test(name);
  }
}

/** `docs/coverage.md` lists each of these, and a test holds it to them. */
export const SKIPPED_NAMES = {
  files: [
    new Names(
      'test',
      '*.test.* *.spec.* *.e2e.* *.e2e-spec.* *.cy.* *.test-d.* *.stories.* test_*.py tests.py conftest.py *_test.py *_test.ts *_test.go *_test.rb *_test.exs *_test.dart *_test.cc *_test.cpp *_spec.rb',
    ),
    new Names('minified', '*.min.js *.min.cjs *.min.mjs'),
    new Names(
      'generated',
      '*.generated.* *.pb.go *.pb.cc *.pb.h *_pb2.py *_pb2_grpc.py *_pb.js *_pb.ts *.g.cs *.Designer.cs .pnp.cjs .pnp.js .pnp.loader.mjs gradlew gradlew.bat mvnw mvnw.cmd script.py.mako',
    ),
    new Names(
      'data',
      'bindata.go *_bindata.go bindata_*.go *_vfsdata.go statik.go rice-box.go pkged.go *-packr.go',
    ),
    new Names('binary', '._*'),
    new Names('declarations', '*.d.ts *.d.cts *.d.mts'),
  ],
  topFiles: [new Names('test', 'test.* tests.*')],
  folders: [
    new Names(
      'test',
      '__test__ __tests__ __mocks__ __fixtures__ __snapshots__ __testfixtures__ testdata *.*Tests',
    ),
    new Names(
      'vendored',
      'node_modules bower_components jspm_packages .yarn site-packages dist-packages __pypackages__ .venv .tox .nox .eggs',
    ),
    new Names(
      'generated',
      '__generated__ lcov-report htmlcov .ipynb_checkpoints .next .nuxt .output .svelte-kit .docusaurus .angular',
    ),
  ],
  /** Deeper in a package these are as likely to be a feature's name. */
  topFolders: [
    new Names('test', 'spec specs fixtures cypress'),
    new Names(
      'example',
      'example examples samples demo demos playground bench benchmark benchmarks',
    ),
  ],
  /** They count for Go files alone. */
  goFolders: [
    new Names(
      'test',
      'mock mocks fakes testing testutil testutils test_utils testhelper testhelpers',
    ),
    new Names('example', '_example _examples'),
  ],
  testFolders: [new Names('test', 'test tests e2e', 'i')],
  vendorFolders: [new Names('vendored', 'vendor vendored third_party third-party thirdparty')],
} as const;

export function reasonFor(
  kind: keyof typeof SKIPPED_NAMES,
  name: string,
): Skip['reason'] | undefined {
  return SKIPPED_NAMES[kind].find((names) => names.has(name))?.reason;
}
