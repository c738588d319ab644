import { flowRule } from './flow-rule.js';
import { flaskExample } from './shared/flask-example.js';
import { goExample } from './shared/go-example.js';

const JINJA = "{{ lipsum.__globals__.os.popen('id').read() }}";

export const templateInjection = flowRule({
  id: 'template-injection',
  title: 'Template injection',
  description:
    "Input becomes part of a template's source. The engine evaluates what stands between its " +
    'marks, so whoever supplies the input can usually run code. Escaping it as HTML does not help.',
  help: "Keep the template fixed, and pass the input as the template's data.",
  severity: 'Critical',
  cwe: 'CWE-94',
  stride: 'ElevationOfPrivilege',
  limits: "A package's parameter does not count if its name says that it is a template.",
  example: {
    buggy: `import ejs from 'ejs';

export const greet = (req, res) => res.send(ejs.render(\`<h1>Hello \${req.query.name}</h1>\`));`,
    fixed: `import ejs from 'ejs';

export const greet = (req, res) => res.send(ejs.render('<h1>Hello <%= name %></h1>', { name: req.query.name }));`,
  },
  alsoFor: {
    go: {
      help: "Keep the template fixed, and pass the input as its data. Whoever writes a template can read all of its data, and call that data's methods and the template's functions.",
      example: goExample(
        ['html/template'],
        'page := template.Must(template.New("").Parse("<h1>Hello " + r.FormValue("name") + "</h1>"))\npage.Execute(w, nil)',
        'page := template.Must(template.New("").Parse("<h1>Hello {{.}}</h1>"))\npage.Execute(w, r.FormValue("name"))',
      ),
    },
    python: {
      help: "Keep the template fixed, and pass the input as the template's data.",
      example: flaskExample(
        'from flask import render_template_string',
        `render_template_string(f"<h1>Hello {request.args['name']}</h1>")`,
        `render_template_string('<h1>Hello {{ name }}</h1>', name=request.args['name'])`,
      ),
    },
  },
  reaches: 'becomes the source of a template',
  sinkNote: 'the engine evaluates the marks in this text',
  varietyPayloads: {
    jinja: JINJA,
    document: JINJA,
    actions: '{{printf "%+v" .}}',
    pongo: '{% include "/etc/passwd" %}',
    django: '{% debug %}',
    mako: "${__import__('os').system('id')}",
  },
  // These engines reach their data and their functions, and run no other code.
  weigh({ program }, { sink, lead }) {
    if (!/^(?:actions|pongo)$/.test(sink.row.variety ?? '')) return {};
    const { joins = [], readIn } = lead.told?.story ?? {};
    const isBare = lead.reach === 'public' && readIn === program.owner(sink.site);
    // A whole template that is handed on to the code which compiles it is mostly a feature.
    const isOffered = lead.reach === 'role' || (joins.length === 0 && !isBare);
    return {
      severity: 'High',
      question:
        isOffered || lead.saved
          ? 'Are users meant to write this template? If so, do its data or its functions give them more than they may have?'
          : undefined,
    };
  },
  // A document is filled by the environment that the call is given.
  isExposed: (r, { row, site }) =>
    row.variety !== 'document' ||
    ![...r.program.arguments(site), r.program.keyword(site, 'jinja_env')].some((given) =>
      r.descendsFrom(given, 'JinjaSandbox'),
    ),
  policy: {
    kind: 'template',
    vectors: {
      marks: {
        payload: '<%= process.exit(1) %>, in the syntax of the template engine',
        samples: ['<%a%>{{b}}'],
        live: /<%|\{\{/,
        needs: 'a{',
      },
    },
    fromLibrary: (_, name) => !/code|script|source|^src$|expr|body|templ|tpl/i.test(name),
  },
});
