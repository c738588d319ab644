import { renderReport } from '@bug-hunter/reporters';
import { describe, expect, it } from 'vitest';
import type { ScanResult } from '../src/index.js';
import { BUG, CLEAN, Project, outcomes, places } from './project.js';
import { ReviewedProject, bug, finds } from './scripted-model.js';

const EVAL = 'eval(location.hash.slice(1))';
const FLASK = 'import os\nfrom flask import Flask, request\napp = Flask(__name__)\n';
const view = (body: string) => `@app.get("/run")\ndef run():\n    ${body}\n`;
const SINK = 'os.system("ls " + request.args["dir"])';

/** The text of the real file at each finding's place. */
function marked({ report }: ScanResult, text: string): string[] {
  const lines = text.split(/\r\n?|\n/);
  return report.findings.map(({ location: at }) =>
    (lines[at.startLine - 1] ?? '').slice(at.startColumn - 1, at.endColumn - 1),
  );
}

function notebook(cells: string[], { asList = true, language = 'python', indent = 1 } = {}) {
  const code = cells.map((source) => ({
    cell_type: 'code',
    outputs: [{ output_type: 'stream', text: [SINK] }],
    source: asList ? source.split(/(?<=\n)/) : source,
  }));
  const all = [{ cell_type: 'markdown', source: [view(SINK)] }, ...code];
  return JSON.stringify({ cells: all, metadata: { kernelspec: { language } } }, null, indent);
}

describe('pages', () => {
  it('are analysed in scripts, handlers and script URLs, and nowhere else', async () => {
    const page = [
      '<script>var fragment = location.hash.slice(1) // shared',
      '</script><SCRIPT type="text/javascript"><!--',
      'eval(fragment) //--></SCRIPT>',
      `<a title="1 > 0" onClick="if (a &amp;&amp; b) return ${EVAL} // go">it's</a>`,
      `<a href="javascript:${EVAL}" once="(">`,
      `<svg><title/></svg><script type=module>${EVAL}</script>`,
      `<!-- <script>${EVAL}</script> --><textarea><script>${EVAL}</script></textarea>`,
      `<script type="application/ld+json">{"a": "${EVAL}"}</script>`,
      `<script type="text/x-template"><b>${EVAL}</b></script><p>${EVAL}</p>`,
    ].join('\r\n');
    const result = await new Project({ 'a.HTM': page, 'plain.html': '<p>Hi</p>' }).scan();
    expect(places(result)).toEqual([3, 4, 5, 6].map((line) => `a.HTM:${line}`));
    expect(marked(result, page).slice(0, 2)).toEqual(['fragment', 'location.hash.slice(1)']);
    expect(outcomes(result)).toEqual({ 'a.HTM': 'scanned' });
  });

  it('are analysed around the tags of a template, which cause no finding', async () => {
    const result = await new Project({
      'app.py': FLASK,
      'templates/a.html': `{# <script>${EVAL}</script> #}
<script {% if a > b %}defer{% endif %}>
  var user = {{ user|tojson }}, on = {% if on %}true{% else %}false{% endif %};
  var login = { password: "{{ the_password }}", {% if a %}a: 1,{% else %}a: 2,{% endif %} };
  if ("{{ mode }}" === "edit") ${EVAL};
</script><b onclick="go('{{ a|default:"x" }}')">`,
      'views/a.ejs': `<script><% if (a > b) { %>go(<%- json %>);<% } %>\n${EVAL}</script>`,
      'views/a.hbs': `<script>{{#if a}}go({{{json}}});{{/if}}\n${EVAL}</script>`,
      'views/a.pug': `body\n  script.\n    go(!{json});\n    ${EVAL}\n  p it's over`,
    }).scan();
    expect(places(result)).toEqual([
      'templates/a.html:5',
      'views/a.ejs:2',
      'views/a.hbs:2',
      'views/a.pug:4',
    ]);
    const limits = result.report.gaps.filter(({ reason }) => reason !== 'no-entry-points');
    expect(limits.map(({ file, line }) => [file, line])).toEqual(
      ['ejs', 'hbs', 'pug'].map((extension) => [`views/a.${extension}`, undefined]),
    );
  });

  it('take suppressions in scripts and in markup', async () => {
    const { report } = await new Project({
      'a.html': `<p>A \` here</p><script>
${EVAL} // bug-hunter-ignore code-injection: a console
${EVAL}
</script>
<!-- bug-hunter-ignore code-injection: a console -->
<b onclick="${EVAL}">`,
    }).scan();
    expect(report.findings.map(({ lines }) => lines)).toEqual(['3']);
    expect(report.suppressed?.map(({ suppression }) => suppression.line)).toEqual([2, 5]);
  });

  it('leave our own report out of the next scan', async () => {
    const project = new Project({ 'a.js': BUG });
    project.write('report.html', renderReport((await project.scan()).report, 'html'));
    expect(outcomes(await project.scan())['report.html']).toMatch(/^skipped/);
  });
});

describe('notebooks', () => {
  it.each([{}, { asList: false }, { indent: 0 }])(
    'place findings in the file: %o',
    async (form) => {
      const text = notebook([`%matplotlib inline\n${FLASK}# é😀`, view(SINK)], form);
      const result = await new Project({ 'a.ipynb': text }).scan();
      expect(marked(result, text)).toEqual(['\\"ls \\" + request.args[\\"dir\\"]']);
      expect([result.verdict, outcomes(result)]).toEqual(['findings', { 'a.ipynb': 'scanned' }]);
    },
  );

  it('read magics and shell lines as IPython does', async () => {
    const result = await new Project({
      'a.ipynb': notebook([
        `!pip install flask \\\n  gunicorn\npip install x\nos.path?\nfiles = !ls -l\n${FLASK}`,
        'text = """\n%s ( !\n"""\nrest = (7\n% 2\n!= 1)\ntext.upper()',
        `%%time\n${view('name = request.args["name"]\n    !cat {name} "it\'s"')}`,
        `  if True:\n    %cd /tmp\n  %time x = 1`,
        '%%markdown\n(',
      ]),
    }).scan();
    expect(result.report.findings).toMatchObject([{ ruleId: 'command-injection' }]);
    expect(result.report.findings[0]?.trace?.at(-1)?.code).toContain('!cat {name}');
    expect(result.report.gaps).toEqual([]);
  });

  it('count other kernels and cells as not analysed, and go on after a broken cell', async () => {
    const result = await new Project({
      'a.ipynb': notebook([FLASK, '%%bash\nrm "$1', 'print((1)', view(SINK)]),
      'deno.ipynb': notebook([BUG], { language: 'typescript' }),
      'r.ipynb': notebook(['x <- 1'], { language: 'R' }),
      'old.ipynb': `{"worksheets":[{"cells":[{"cell_type":"code","outputs":[NaN],"input":${JSON.stringify(FLASK + view(SINK))}}]}]}`,
    }).scan();
    expect(result.report.findings.map(({ file }) => file)).toEqual([
      'a.ipynb',
      'deno.ipynb',
      'old.ipynb',
    ]);
    expect(result.report.gaps.map(({ file }) => file)).toEqual(['a.ipynb', 'a.ipynb']);
    expect(outcomes(result)['r.ipynb']).toBe('not-analysed no-hunter');
  });

  it.each([true, false])('suppress one statement only (source as list: %s)', async (asList) => {
    const comment = '# bug-hunter-ignore command-injection: "admins" only';
    const cell = view(`${comment}\n    ${SINK}\n    ${SINK.replace('ls', 'rm')}`);
    const text = notebook([FLASK, cell], { asList });
    const result = await new Project({ 'a.ipynb': text }).scan();
    expect(marked(result, text)).toEqual([expect.stringContaining('rm')]);
    expect(result.report.suppressed).toMatchObject([{ suppression: { reason: '"admins" only' } }]);
  });

  it('are shown to a model without their outputs, and its quote is placed', async () => {
    const text = notebook(['xs = [1]', 'last = xs[len(xs)]']).replace(
      '"stream"',
      '"a private row"',
    );
    const project = new ReviewedProject({ 'a.ipynb': text });
    const hunter = finds(bug({ file: 'a.ipynb', quote: 'last = xs[len(xs)]' }));
    const result = await project.review({ hunter });
    expect(marked(result, text)).toEqual(['"last = xs[len(xs)]"']);
    expect(project.textsFor('hunter').join()).not.toContain('a private row');
  });

  it('show no secret, and cost no tokens for their outputs', async () => {
    const cell = `${FLASK}app.secret_key = "zq8Vt31kPw0x"\nPASSWORD = "h7Gd92kLmq4s"\n${view(SINK)}`;
    const text = notebook([cell]).replace('"stream"', JSON.stringify('picture '.repeat(5000)));
    const { report } = await new Project({ 'a.ipynb': text }).scan();
    expect(report.findings.map(({ ruleId }) => ruleId)).toContain('hard-coded-credential');
    expect(JSON.stringify(report)).not.toMatch(/zq8Vt31kPw0x|h7Gd92kLmq4s/);
    expect(report.files[0]?.tokens).toBeLessThan(200);
  });
});

it('analyses Python under every name and line end', async () => {
  const code = `${FLASK}# a comment\n${view(SINK)}`;
  const result = await new Project({
    'a.js': CLEAN,
    'a.pyw': code,
    'a.wsgi': code,
    'cr.py': code.replaceAll('\n', '\r'),
    serve: code.replace('import os', '#!/usr/bin/env -S python3 -u\rimport os'),
    start: `#!/usr/bin/env node\n${BUG}`,
  }).scan();
  expect(places(result)).toEqual(['a.pyw:7', 'a.wsgi:7', 'cr.py:7', 'serve:8', 'start:6']);
  expect(result.report.gaps).toEqual([]);
});
