import { BROKEN, CHAIN, NEST, shapesOf, type Shape } from './shape.js';

/** `x` is input and `os.system` a sink, so that the searches have to cross the shape. */
export const inView = (body: string): string => `import os, re, flask
app = flask.Flask(__name__)
@app.route('/')
def view():
 x = a0 = flask.request.args['x']
 ${body.replaceAll('\n', '\n ')}
`;

export const PYTHON: Shape[] = [
  ...shapesOf('py', (body) => ({ 'app.py': inView(body) }), {
    sum: ['os.system(x« + a0»)', CHAIN],
    lists: ['os.system([x]« + [a0]»)', CHAIN],
    or: ['os.system(x« or b#i»)', CHAIN],
    and: ['if x« and x.b#i != #i»: os.system(x)', CHAIN],
    percents: ['os.system("%s"« % x»)', CHAIN],
    members: ['os.system(x«.b»)', CHAIN],
    subscripts: ['os.system(x«[0]»)', CHAIN],
    calls: ['os.system(x«.strip()»)', CHAIN / 2],
    conditionals: ['os.system(«a0 if x == #i else »x)', CHAIN],
    nots: ['os.system(«not »x)', CHAIN],
    lambdas: ['os.system(«lambda: »x)', NEST],
    targets: ['«b#i = »x\nos.system(b0)', CHAIN],
    'nested-calls': ['os.system(«str(»x«)»)', NEST],
    'nested-dicts': ['os.system(«{"a": »x«}»)', NEST],
    'nested-comprehensions': ['os.system(«[v for v in »x«]»)', NEST],
    'nested-functions': ['«#_def f#i():\n»« »os.system(x)', NEST],
    'nested-loops': ['«#_for v#i in x:\n#_ a0 += v#i\n»os.system(a0)', NEST],
    'nested-finally': ['«#_try: a0 += f(x)\n#_finally:\n»« »os.system(a0)', NEST],
    unclosed: ['«f([{»', BROKEN],
    comparisons: 'if x« < b#i»: os.system(x)',
    clauses: 'os.system([x« for v#i in x if v#i»])',
    elif: 'if x: pass\n«elif x == "#i": a0 = x + "#i"\n»os.system(a0)',
    cases: 'match x:\n« case "#i": a0 = x + "#i"\n»os.system(a0)',
    excepts: 'try: f()\n«except E#i: a0 = x\n»os.system(a0)',
    withs: 'with «f(x) as b#i, »f() as c: os.system(b0)',
    assignments: '«a#j = a#i\n»os.system(a#n)',
    appends: '«x += "a"\n»os.system(x)',
    doubling:
      's0 = "a"\nl0 = [x]\n«s#j = s#i + s#i\nl#j = l#i + l#i\n»re.match(s#n, x)\nos.system(s#n % l#n)',
    cycle: 'while x:\n« a#i = a#j\n» a#n = a0 + x\nos.system(a0)',
    branches: '«if f(#i): x = x + "#i"\n»os.system(x)',
    'early-returns': '«if x == "#i": return\n»os.system(x)',
    loops: '«for v in x: f(lambda: v)\n»',
    list: 'os.system(" ".join([«x, »]))',
    dict: 'o = {«"k#i": x, »}\nos.system(o[x])',
    unpacking: '«b#i, »c = «x, »x\nos.system(c)',
    parameters: 'def f(«p#i, »last): os.system(last)\nf(«x, »x)',
    keywords: 'def f(«p#i=[], »last=1): os.system(last)\nf(«p#i=x, »last=x)',
    'percent-slots': 'os.system("«%s »" % («x, »))',
    'brace-slots': 'os.system("«{} {k#i} »".format(«x, »«k#i=x, »))',
    'f-slots': 'os.system(f"«{x} »")',
    strings: 'os.system(«"a\\n" »f"{x}")',
    locals: '«b#i = x\n"{b0}".format(**locals())\n»',
    closures: '«def f#i():\n nonlocal x\n x = x + "#i"\n»os.system(x)',
    'call-chain': '«def f#i(v): return f#j(v)\n»def f#n(v): os.system(v)\nf0(x)',
    decorators: 'def d(f): return f\n«@d\n»def g(v): os.system(v)\ng(x)',
    classes: '«class C#i:\n def run(self, v): return v\nC#i().run(x)\n»os.system(o.run(x))',
    heirs: 'class C0:\n def m(self, v): os.system(v)\n«class C#j(C#i): pass\n»C#n().m(x)',
    imports: '«import p.m#i\nfrom q#i import b#i\nb#i\n»',
    'star-imports': ['«from q#i import *\nb#i\n»', 200],
    sinks: '«os.system(x + "#i")\n»',
    comments: '«# a line of an ordinary comment\n»os.system(x)',
    continuations: ['os.system(x, «\\\n»1)', 199],
    'blank-lines': 'os.system(x)«\n»os.system(x)',
  }),
  {
    name: 'py/import-cycle',
    limit: Infinity,
    make: (size) => ({
      'app.py': inView('import m0\nos.system(m0.f1(x))'),
      ...Object.fromEntries(
        Array.from({ length: size >> 2 }, (_, i) => [
          `m${i}.py`,
          `from m${(i + 1) % (size >> 2)} import *\ndef f${i}(v): return f${i + 1}(v)`,
        ]),
      ),
    }),
  },
];
