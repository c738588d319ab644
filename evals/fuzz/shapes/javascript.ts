import { BROKEN, CHAIN, NEST, expand, shapesOf, type Shape } from './shape.js';

/** `x` is input and `exec` a sink, so that the searches have to cross the shape. */
const inHandler = (body: string): string => `const { exec } = require('child_process');
const app = require('express')();
app.get('/', async (req, res) => {
let x = req.query.x, a0 = x;
${body}
});`;

export const JAVASCRIPT: Shape[] = [
  ...shapesOf('js', (body) => ({ 'app.js': inHandler(body) }), {
    sum: ['exec(x« + a0»)', CHAIN],
    or: ['exec(x« || b#i»)', CHAIN],
    and: ['if (x« && x.b#i !== #i») exec(x)', CHAIN],
    members: ['exec(x«.b»)', CHAIN],
    calls: ['exec(x«.trim()»)', CHAIN / 2],
    replacements: ['exec(x«.replace(/a#i/g, "")»)', CHAIN / 2],
    promises: ['Promise.resolve(x)«.then((v) => v)».then(exec)', CHAIN / 2],
    conditionals: ['exec(«x === #i ? a0 : »x)', CHAIN],
    'else-if': ['«if (x === "#i") a0 = x + #i; else »a0 = 1; exec(a0)', CHAIN],
    'nested-calls': ['exec(«String(»x«)»)', NEST],
    'nested-objects': ['exec(«{ a: »x« }»«.a»)', NEST],
    'nested-closures': ['«(() => »exec(x)«)()»', NEST],
    'nested-loops': ['«for (let i#i = 0; i#i < x.length; i#i++) { a0 += x; »exec(a0)«}»', NEST],
    'nested-finally': ['«try { a0 += f(x); } finally { »exec(a0)«}»', NEST],
    'nested-templates': ['exec(«`a${»x«}`»)', NEST],
    'nested-patterns': ['const «{ a: »b« }» = x; exec(b)', NEST],
    unclosed: ['«f([{»', BROKEN],
    assignments: '«const a#j = a#i;\n»exec(a#n)',
    appends: '«x += "a";\n»exec(x)',
    doubling: 'const s0 = "a";«const s#j = s#i + s#i;\n»new RegExp(s#n).test(x); exec(s#n + x)',
    cycle: 'while (x) {«var a#i = a#j;\n»var a#n = a0 + x; } exec(a0)',
    branches: '«if (f(#i)) x = x + #i;\n»exec(x)',
    'early-returns': '«if (x === "#i") return;\n»exec(x)',
    'guarded-sinks': '«if (x.includes("#i")) return; exec(x);\n»',
    breaks: ['while (x) {«var b#i = x; if (f()) break;\n»} exec(b0)', 200],
    cases: 'switch (x) {«case #i: a0 = x + #i; break;\n»} exec(a0)',
    'long-try': 'try {«a0 = f(a0);\n»} catch { exec(a0) }',
    array: 'exec([«x, »].join(" "))',
    object: 'const o = {«k#i: x, »}; «o.k#i;» exec(o[x])',
    spreads: 'const o0 = { x };«const o#j = { ...o#i, k#i: 1 };\n»exec(o#n.x)',
    stores: 'const o = {};«o[x] = { k#i: x };\n»exec(o.a.k0)',
    parameters: 'function f(«p#i, »last) { exec(last) } f(«x, »x)',
    slots: 'exec(`«${x} »`)',
    closures: '«f(() => { x = x + #i; });\n»exec(x)',
    'call-chain':
      '«function f#i(v) { return f#j(v) }\n»function f#n(v) { exec(v); return f0(v) } f0(x)',
    callers: 'function run(v) { exec(v) }«run(x + #i);\n»',
    callbacks: 'const id = (f) => f(x);«id((v) => v + #i);\n»exec(id(String))',
    classes: '«class C#i { run(v) { return v } }\nnew C#i().run(x);»exec(res.o.run(x))',
    heirs: 'class C0 { m(v) { exec(v) } }«class C#j extends C#i {}\n»new C#n().m(x)',
    methods:
      'class C {«m#i(v) { this.f#i = v; this.m#j(v) }\n»m#n() { exec(this.f0) } } new C().m0(x)',
    sinks: '«exec(req.query.a#i);\n»',
    'one-line': '«exec(x + #i);»',
    replies: '«if (f(#i)) res.send("a");\n»',
    routes:
      '«app.use((q, s, next) => { q.a#i = q.query.a; next() }); app.get("/#i", (q) => exec(q.a#i));\n»',
    secrets: '«require("jsonwebtoken").sign({}, "s3cr3t-k3y-#i");\n»',
    comments: '«// a\n»«/* a */»',
    suppressions: '«// bug-hunter-ignore xss: fine\n»f(«// bug-hunter-ignore xss: fine\n1,»)',
    'suppression-marks': '// bug-hunter-ignore«          »\n/*«* - * - * \n»*/',
  }),
  ...shapesOf('ts', (text) => ({ 'app.ts': text }), {
    imports: '«import { a#i } from "./m#i"; export { a#i };\n»',
    decorators:
      'import { Get, Query } from "@nestjs/common"; class C {«@Get("#i") »m(@Query() q) { eval(q) } }',
    controllers:
      'import { Get, Query } from "@nestjs/common"; class C {«@Get("#i") m#i(@Query() q: D) { eval(q.a#i) }\n»} class D {«a#i: string;»}',
    types: '«type T#i = T#j;\n»type T#n = T0; export function f(a: T0) { eval(a) }',
    union: 'export function f(a: «"#i" | »1) { eval(a) }',
    enum: 'enum E {«A#i = #i, »}',
    generics: ['let a: «A<»B«>»;', NEST],
    'less-than': ['«a<»', BROKEN],
  }),
  ...shapesOf('jsx', (text) => ({ 'app.jsx': `export default () => <a>${text}</a>` }), {
    wide: '«<b c={location.hash} />»',
    nested: ['«<b>»«</b>»', NEST],
  }),
  {
    name: 'js/import-cycle',
    limit: Infinity,
    make: (size) => ({
      'app.js': inHandler(`exec(require('./m0').f1(x))`),
      ...Object.fromEntries(
        Array.from({ length: size >> 2 }, (_, i) => [
          `m${i}.js`,
          expand(`export * from './m${(i + 1) % (size >> 2)}'; export const f#n = (v) => v;`, i),
        ]),
      ),
    }),
  },
];
