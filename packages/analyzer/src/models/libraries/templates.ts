import { alias, rows, sink } from '../rows.js';

// Only a template's source is code. Whether its data is escaped depends on the template's text,
// so what a render gives back is left undescribed.
export const templates = rows(
  sink('code', '[ejs|pug|jade].{render,compile}(0)', 'template'),
  sink('code', '[pug|jade].compileClient(0)', 'template'),
  sink('path', '[ejs|pug|jade].{renderFile,compileFile}(0)'),
  alias('Handlebars', '[handlebars]', '#Handlebars.create()', '[hbs].handlebars'),
  sink('code', '#Handlebars.{compile,precompile}(0)', 'template'),
  alias('Nunjucks', '[nunjucks]', '#Nunjucks.{configure,Environment}()'),
  sink('code', '#Nunjucks.{renderString,compile,Template}(0)', 'template'),
  sink('code', '[dot].{template,compile}(0)', 'template'),
  sink('code', '[lodash|lodash-es|underscore].template(0)', 'template'),
  sink('code', '[swig|swig-templates|art-template|squirrelly].{render,compile}(0)', 'template'),
  sink('code', '[eta].Eta().{renderString,renderStringAsync,compile}(0)', 'template'),
  sink('code', '[twig].twig(0).data', 'template'),

  sink('code', '[vm2].{VM,NodeVM}().run(0)'),
  sink('code', '[vm2].VMScript(0)'),
  sink('code', '[eval|safe-eval|safer-eval|node-eval|require-from-string](0)'),
);
