import { BROKEN, CHAIN, NEST, shapesOf, type Shape } from './shape.js';

/** `x` is input and `os.Remove` a sink, so that the searches have to cross the shape. */
function inHandler(text: string): string {
  const [body, ...declarations] = text.split('¶').reverse();
  return `package main
import ("fmt"; "net/http"; "os"; "strings")
func main() { http.HandleFunc("/", handle) }
${declarations.join('')}
func handle(w http.ResponseWriter, r *http.Request) {
x := r.FormValue("x")
a0 := x
${body}
}
`;
}

/** One file for each four of the size, and the handler. */
function manyFiles(name: string, body: string, file: (i: number) => [string, string]): Shape {
  return {
    name: `go/${name}`,
    limit: Infinity,
    make: (size) => ({
      'main.go': inHandler(body),
      ...Object.fromEntries(Array.from({ length: size >> 2 }, (_, i) => file(i))),
    }),
  };
}

/** What stands before a `¶` is declared in the package. */
export const GO: Shape[] = [
  ...shapesOf('go', (text) => ({ 'go.mod': 'module m\n', 'main.go': inHandler(text) }), {
    sum: ['os.Remove(x« + a0»)', CHAIN],
    and: ['if x == ""« && x != "#i"» { os.Remove(x) }', CHAIN],
    members: ['os.Remove(x«.b»)', CHAIN],
    subscripts: ['os.Remove(x«[0]»)', CHAIN],
    slices: ['os.Remove(x«[1:]»)', CHAIN],
    assertions: ['os.Remove(x«.(any)»)', CHAIN],
    calls: ['os.Remove(x«.Trim()»)', CHAIN / 2],
    'else-if': ['if x == "" {}« else if x == "#i" { a0 = x + "#i" }»\nos.Remove(a0)', CHAIN],
    nots: ['if «!»f(x) { os.Remove(x) }', NEST],
    pointers: ['var p «*»string\nos.Remove(«*»p)', NEST],
    'nested-calls': ['os.Remove(«string(»x«)»)', NEST],
    'nested-literals': ['os.Remove(«T{a: »x«}»)', NEST / 2],
    'nested-types': ['var v «[]map[string]»int\nos.Remove(x)', NEST],
    'nested-structs': ['type T «struct { a »string« }»\n¶os.Remove(T{}.a + x)', NEST],
    'nested-functions': ['«func() {\n»os.Remove(x)«\n}()»', NEST / 2],
    'nested-loops': ['«for _, v#i := range x {\na0 += v#i\n»os.Remove(a0)«}»', NEST],
    'nested-switches': ['«switch x { case "#i":\n»os.Remove(a0)«}»', NEST],
    unclosed: ['«f([]T{»', BROKEN],
    'open-strings': ['«f("\\"\'»', BROKEN],
    cases: 'switch x {\n«case "#i": a0 = x + "#i"\n»}\nos.Remove(a0)',
    fallthroughs: 'switch x {\n«case "#i": a0 += "#i"; fallthrough\n»default: }\nos.Remove(a0)',
    choices: 'switch x { case «"#i", »"": os.Remove(x) }',
    'type-cases': 'switch v := any(x).(type) {\n«case T#i: a0 = v\n»}\nos.Remove(a0)',
    selects: 'c := make(chan string)\nselect {\n«case c <- x:\ncase a0 = <-c:\n»}\nos.Remove(a0)',
    assignments: '«a#j := a#i\n»os.Remove(a#n)',
    appends: 'l := []string{}\n«l = append(l, x)\n»os.Remove(l[0])',
    doubling: ['const s0 = "a"\n«const s#j = s#i + s#i\n»¶os.Remove(fmt.Sprintf(s#n, x))', 10],
    iotas: 'const (\nc = iota\n«c#i\n»)\n¶os.Remove(x)',
    cycle: 'var «a#j, »b string\nfor {\n«a#i = a#j\n»a#n = a0 + x\nos.Remove(a0)\n}',
    branches: '«if f(#i) { x = x + "#i" }\n»os.Remove(x)',
    errors:
      'func f(v string) error { return nil }\n¶«if err := f(x); err != nil { return }\n»os.Remove(x)',
    gotos: '«l#i:\nif f(#i) { x += "a"; goto l#j }\nif g() { goto l0 }\n»l#n:\nos.Remove(x)',
    defers: '«defer func() { x += "#i" }()\n»os.Remove(x)',
    addresses: 'func set(p *string, v string) { *p = v }\n¶«set(&a0, x)\n»os.Remove(a0)',
    list: 'os.Remove(strings.Join([]string{«x, »}, "/"))',
    map: 'o := map[string]string{«"k#i": x, »}\nos.Remove(o[x])',
    results:
      'func f(v string) («r#i, »last string) { last = v; return }\n¶«b#i, »c := f(x)\nos.Remove(c)',
    parameters: 'func f(«p#i, »last string) { os.Remove(last) }\n¶f(«x, »x)',
    fields: 'type T struct {\n«f#i string `json:"f#i"`\n»}\n¶os.Remove(T{«f#i: x, »}.f0)',
    literals: 'type T struct {\n«f#i string\n»}\n¶«_ = T{f#i: x}\n»',
    verbs: 'os.Remove(fmt.Sprintf("«%s »", «x, »))',
    escapes: 'os.Remove("«\\x1f\\n»" + x)',
    'call-chain': '«func f#i(v string) { f#j(v) }\n»func f#n(v string) { os.Remove(v) }\n¶f0(x)',
    aliases: '«type T#i = T#j\n»type T#n = T0\n¶var v T0\nv.m(x)',
    embedded:
      'type T0 struct{}\nfunc (T0) m(v string) { os.Remove(v) }\n«type T#j struct{ T#i }\n»¶T#n{}.m(x)',
    implementers:
      'type I interface{ m(string) }\nvar i I\n«type T#i struct{}\nfunc (T#i) m(v string) { os.Remove(v) }\n»¶i.m(x)',
    interfaces:
      '«type I#i interface{ m(string); n#i() }\ntype T#i struct{ i I#i }\nfunc (t T#i) m(v string) { t.i.m(v) }\n»¶T0{}.m(x)',
    imports: '«import "p/m#i"\n»¶«m#i.F(x)\n»',
    'dot-imports': ['«import . "p/m#i"\n»¶«F#i(x)\n»', 200],
    routes: 'func init() {\n«http.HandleFunc("/#i", handle)\n»}\n¶os.Remove(x)',
    sinks: '«os.Remove(x + "#i")\n»',
    comments: '«// bug-hunter-ignore xss: fine\n»os.Remove(x)',
  }),
  ...shapesOf('go', (text) => ({ 'go.mod': text, 'main.go': inHandler('os.Remove(x)') }), {
    replacements: 'module m\n«replace a/m#i => ./m#i\n»',
    'blank-manifest': 'module«\n \t»« »(',
  }),
  manyFiles('one-package', 'f0(x)', (i) => [
    `f${i}.go`,
    `package main\nfunc f${i}(v string) { f${i + 1}(v) }`,
  ]),
  manyFiles('implied-module', 'os.Remove(x)', (i) => [
    `p${i}/a.go`,
    `package p${i}\nimport "m/p${i + 1}"\nfunc F(v string) { p${i + 1}.F(v) }`,
  ]),
];
