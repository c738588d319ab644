import { alias, rows, sink } from '../rows.js';

// Only a template's source is code. Whether its data is escaped depends on the template's text,
// so what a render gives back is left undescribed.
export const templates = rows(
  sink('template', '[ejs|pug|jade].{render,compile}(0)'),
  sink('template', '[pug|jade].compileClient(0)'),
  sink('path', '[ejs|pug|jade].{renderFile,compileFile}(0)'),
  alias('Handlebars', '[handlebars]', '#Handlebars.create()', '[hbs].handlebars'),
  sink('template', '#Handlebars.{compile,precompile}(0)'),
  alias('Nunjucks', '[nunjucks]', '#Nunjucks.{configure,Environment}()'),
  sink('template', '#Nunjucks.{renderString,compile,Template}(0)'),
  sink('template', '[dot].{template,compile}(0)'),
  sink('template', '[lodash|lodash-es|underscore].template(0)'),
  sink('template', '[swig|swig-templates|art-template|squirrelly].{render,compile}(0)'),
  sink('template', '[eta].Eta().{renderString,renderStringAsync,compile}(0)'),
  sink('template', '[twig].twig(0).data'),

  sink('code', '[vm2].{VM,NodeVM}().run(0)'),
  sink('code', '[vm2].VMScript(0)'),
  // Front matter that starts with `---js` is run, unless that engine is replaced.
  sink('code', '[gray-matter]?(!1.engines)(0)', 'front-matter'),
  sink('code', '[@mdx-js/mdx].{evaluate,evaluateSync}(0)', 'mdx'),
  sink('code', '[eval|safe-eval|safer-eval|node-eval|require-from-string](0)'),
);
