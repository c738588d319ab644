import { inView } from './python.js';
import { shapesOf, type Rows, type Shape } from './shape.js';

const REGEXES: Rows = {
  long: '«ab»',
  alternatives: '(«a#i|»b)+$',
  groups: '«(a+)»$',
  nested: '«(»a«)*»$',
  optional: '«a?»«a»$',
  class: '[«a-z0-9»]+$',
  counted: '((a{#n}){#n}){#n}$',
  lookarounds: '«(?=a»«)»',
  unclosed: '«([»«{1»',
};

const express = (view: string): string =>
  `require('express')().get('/', (req, res) => res.render('${view}', { x: req.query.x }));`;

/** Templates, pages, notebooks, the markup of components, and regular expressions. */
export const EMBEDDED: Shape[] = [
  ...shapesOf(
    'jinja',
    (text) => ({
      'app.py': inView(`return flask.render_template('page.html', x=x)`),
      'templates/page.html': `<p>{{ x }}${text}`,
    }),
    {
      'one-line': '«<b class="a b c d e f g h i j k l m n o p">{{ x|safe }}</b>»',
      filters: '{{ x«|safe» }}',
      members: '{{ x«.a[0]»|safe }}',
      brackets: '{{ «(»x«)»|safe }}',
      arguments: '{{ f(«x, »)|safe }}',
      loops: '«{% for x in x %}»{{ x|safe }}',
      targets: '{% for «a#i, »b in x %}{{ b|safe }}',
      sets: '«{% set x = x ~ x %}»{{ x|safe }}',
      macros: '«{% macro m#i(v) %}{{ m#j(v) }}{{ m#j(v) }}{% endmacro %}»{{ m0(x) }}',
      includes: '«{% include "page.html" %}{% extends "page.html" %}»',
      scripts: '«<script>a = "{{ x }}"</script>»«<script »',
      unclosed: '«{# {% raw %}»«{{ »',
    },
  ),
  ...['ejs', 'pug', 'hbs', 'njk'].flatMap((kind) =>
    shapesOf(kind, (text) => ({ 'app.js': express(`a.${kind}`), [`views/a.${kind}`]: text }), {
      outputs: '«<%- x %>{{{ x }}}{{ x | safe }} !{x}\n»',
      unclosed: '«<%- {{{ !{ {% »',
      spaces: '<%-«    »\n{{«    »\np«    »',
    }),
  ),
  ...shapesOf('html', (text) => ({ 'a.html': `<script>let x = location.hash</script>${text}` }), {
    scripts: '«<script>f(#i, {{ a }}, x === x)</script>\n»',
    handlers: '«<b onclick="f(x &amp;&amp; #i)">»',
    suppressions:
      '«<script>// bug-hunter-ignore xss: a\nf()</script><!-- bug-hunter-ignore xss: a -->\n»',
    unclosed: '«<div <!-- {{ {% <% <?php #{ »«<script »',
    spaces: '<script>«    »--></script><a href="javascript:« ;»void«    »">',
  }),
  ...shapesOf(
    'ipynb',
    (text) => ({ 'a.ipynb': JSON.stringify({ cells: [{ cell_type: 'code', source: text }] }) }),
    {
      magics: '«%cd a\n!ls {x} $y\nx = !ls\n»',
      expansions: '!«{a[»«$a.»',
      prefixes: '«%time x\n>>> x\n»',
      spaces: '«    »x«    »= ?',
      escapes: 'x = "«\\"é»"',
    },
  ),
  ...['vue', 'svelte', 'astro'].flatMap((kind) =>
    shapesOf(kind, (text) => ({ [`a.${kind}`]: `<script>let x = location.hash</script>${text}` }), {
      outputs: '<template>«<p v-html="x" set:html={x}>{@html x}</p>\n»</template>',
      scripts: '«<script>f(#i)</script>»',
      unclosed: '«<script <!-- <p v-html=" {@html set:html={ »',
      braces: '{@html «{»«    »',
    }),
  ),
  ...shapesOf(
    'js-regex',
    (source) => ({
      'app.js': `module.exports = (req, res) => /${source}/.test(req.query.x) && eval(req.query.x.replace(/${source}/g, ''))`,
    }),
    REGEXES,
  ),
  ...shapesOf(
    'py-regex',
    (source) => ({
      'app.py': inView(`if re.match(r'${source}', x): eval(re.sub(r'${source}', '', x))`),
    }),
    { ...REGEXES, named: '«(?P<a#i>a)(?P=a#i)»', verbose: '(?x)«a (?#b) »' },
  ),
];
