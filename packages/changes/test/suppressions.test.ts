import fc from 'fast-check';
import { expect, it } from 'vitest';
import { lex } from '../src/comments.js';
import { addedSuppressions, findSuppressions } from '../src/index.js';

const SAY = 'bug-hunter-ignore xss: it is ours';

function covered(text: string, language: string = 'javascript'): string[] {
  const { suppressions } = findSuppressions({ path: 'a', language, text });
  return suppressions.map(({ covers: { first, last } }) => `${first}-${last}`);
}

it.each([
  ['javascript', `// ${SAY}\nsend(a);\nsend(b);`, '2-2'],
  ['javascript', `send(a); /* ${SAY} */\nsend(b);`, '1-1'],
  ['javascript', `/**\r\n * ${SAY}\r\n */\r\n\r\nsend(a);`, '5-5'],
  ['javascript', `// ${SAY}\n// eslint-disable-next-line\nsend(\n  a,\n);\nsend(b);`, '3-5'],
  ['javascript', `first();\nsend(\n  a,\n); // ${SAY}\nsend(b);`, '2-4'],
  ['javascript', `// ${SAY}\nconst a =\n  res\n    .send(\`\n\n\${a}\`);\nsend(b);`, '2-6'],
  ['javascript', `// ${SAY}\napp.get('/', (req, res) => {\n  send(a);\n});`, '2-2'],
  ['javascript', `app.get('/', (req, res) => {\n  send(a);\n}); // ${SAY}`, '3-3'],
  ['javascript', `// ${SAY}\nconnect({\n  a: 1,\n});\nsend(b);`, '2-4'],
  ['javascript', `<p>\n{/* ${SAY} */}\n<b html={a} />\n</p>`, '3-3'],
  ['javascript', `a.replace(/['\`]/g, ''); // ${SAY}`, '1-1'],
  ['javascript', `send(\`\${f({ a: '\`' })}\`); // ${SAY}`, '1-1'],
  ['python', `# ${SAY}\nrun(\n    a // 2,\n)\nrun(b)`, '2-4'],
  ['python', `def f():\n    run("#")  # ${SAY}\n    run(b)`, '2-2'],
  ['python', `# ${SAY}\ndef f():\n    run(a)`, '2-2'],
  ['go', `a := \`\\\` // ${SAY}`, '1-1'],
  ['go', `// ${SAY}\nfunc f(a string) error {\n\treturn send(a)\n}`, '2-2'],
  ['go', `// ${SAY}\nif err := send(a); err != nil {\n\tsend(b)\n}`, '2-2'],
  ['go', `// ${SAY}\nfor _, a := range all{\n\tsend(a)\n}`, '2-2'],
  ['go', `// ${SAY}\nc := &tls.Config{\n\tA: true,\n}\nsend(b)`, '2-4'],
  ['go', `// ${SAY}\n//nolint:gosec\ndb.\n\tWhere(a).\n\tFind(b)\nsend(b)`, '3-5'],
  ['go', `n++\nsend(a) // ${SAY}`, '2-2'],
  ['php', `<p>It's</p><?php # ${SAY}\necho $a;`, '1-1'],
  ['php', `<?php\n$a = <<<EOT\nit's\nEOT;\n# ${SAY}\necho $a;`, '6-6'],
  ['ruby', `a <<b\n# ${SAY}\nrun(a)`, '3-3'],
  ['shell', `cat <<EOT # ${SAY}\n\nEOT`, '1-1'],
  ['vue', `<p>It's</p>\n<script setup>\n// ${SAY}\nsend(a);\n</script>`, '4-4'],
  ['astro', `---\n// ${SAY}\nsend(a);\n---\n<p></p>`, '3-3'],
  ['template', `<% /* ${SAY} */ %>\n<%- a %>`, '2-2'],
  ['javascript', `f(<p>It's <br /> {a > 1 && <b>b</b>}\n<i\n// ${SAY}\nhtml={a} /></p>);`, '4-4'],
  ['javascript', `const a = <p>a</p>;\nif (a <p && b) c(); // ${SAY}`, '2-2'],
  ['vue', `<!-- ${SAY} -->\n<p v-html="a" />`, '2-2'],
  ['lua', `-- ${SAY}\nrun(a)`, '2-2'],
])('covers one statement of %s: %j', (language, text, lines) => {
  expect(covered(text, language)).toEqual([lines]);
});

it.each([
  ['javascript', `send("// ${SAY}");`],
  ['javascript', `send('\\' // ${SAY}');`],
  ['javascript', `send(\`\${a}\n// ${SAY}\n\`);`],
  ['javascript', `class A { #b = 1; } # ${SAY}`],
  ['javascript', `// See how ${SAY} works`],
  ['python', `run("""\n# ${SAY}\n""")`],
  ['python', `run(f'{a} # ${SAY}')`],
  ['javascript', `f(\n// a list\n<ul><li>a</li>\n// ${SAY}\n<li html={a} /></ul>);`],
  ['javascript', `f(<>{a}\n/* ${SAY} */\n</>);`],
  ['html', `<p>\n// ${SAY}\n<script>send(a)</script>`],
  ['html', `<p title="\n<!-- ${SAY} -->\n"><textarea><!-- ${SAY} --></textarea>`],
  ['jinja', `/* ${SAY} */\n{{ a | safe }}`],
  ['vue', `<template>\n// ${SAY}\n<p v-html="a" /></template>`],
  ['template', `// ${SAY}\n<%- a %>`],
  ['php', `<?php f(); ?>\n# ${SAY}\n<?= $a ?>`],
  ['php', `<?php $a = <<<'EOT'\n// ${SAY}\nEOT;`],
  ['ruby', `run(<<~A, <<~B)\n a\n A\n # ${SAY}\n B`],
  ['shell', `cat <<-"EOT"\r\n# ${SAY}\r\nEOT\r\n`],
  ['shell', `echo "a\n# ${SAY}\n"`],
  ['powershell', `$a = @'\n# ${SAY}\n'@`],
])('takes nothing from what is no such comment in %s: %j', (language, text) => {
  expect(findSuppressions({ path: 'a', language, text })).toEqual({
    suppressions: [],
    problems: [],
  });
});

it.each([
  ['// bug-hunter-ignore xss', 'gives no reason'],
  ['/* bug-hunter-ignore xss: */', 'gives no reason'],
  ['// bug-hunter-ignore xss -- ...', 'gives no reason'],
  ['// bug-hunter-ignore: it is ours', 'names no rule'],
  ['// bug-hunter-ignore it is ours', 'names no rule'],
  ['// bug-hunter-ignore-next-line xss: it is ours', 'names no rule'],
])('says why %s has no effect', (text, why) => {
  expect(findSuppressions({ path: 'a.js', language: 'javascript', text })).toEqual({
    suppressions: [],
    problems: [expect.stringContaining(`a.js:1 ${why}`)],
  });
});

it('reads several rules, and a reason after a colon or dashes', () => {
  for (const mark of [':', ' --', ' -']) {
    const text = `// bug-hunter-ignore xss, CWE-78${mark} see: the ticket`;
    expect(findSuppressions({ path: 'a', language: 'go', text }).suppressions).toMatchObject([
      { rules: ['xss', 'CWE-78'], reason: 'see: the ticket' },
    ]);
  }
});

it('counts a copied comment as added, and a moved one as old', () => {
  const old = { file: 'a.js', line: 3, rules: ['xss'], reason: 'ours' };
  const later = [9, 20].map((line) => ({ ...old, file: 'b.js', line }));
  expect(addedSuppressions([old], later, new Map([['a.js', 'b.js']]))).toEqual([later[1]]);
});

it('keeps every offset and line break of any text', () => {
  const piece = fc.constantFrom(
    ...'" \' ` ${ } { / // /* */ # \\ """ a [ ]'.split(' '),
    '\n',
    '\r\n',
  );
  const breaks = (text: string): string => text.replace(/[^\r\n]/g, ' ');
  fc.assert(
    fc.property(
      fc.array(piece),
      fc.constantFrom('javascript', 'python', 'go'),
      (parts, language) => {
        const text = parts.join('');
        expect(breaks(lex(text, language).code)).toBe(breaks(text));
      },
    ),
    { seed: 6, numRuns: 500 },
  );
});
