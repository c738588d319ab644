import { alias, derived, escaper, htmlFiller, rows, sanitizer, sink } from '../rows.js';
import { reader } from './files.js';

const MARKS = `<>"'`;

const escaping = rows(
  alias('MarkupSafe', '[markupsafe|flask|quart|jinja2]'),
  escaper('#MarkupSafe.escape', MARKS, 'html'),
  escaper('#MarkupSafe.Markup.escape', MARKS, 'html'),
  sink('html', '#MarkupSafe.Markup(0)', 'raw'),
  sanitizer('#MarkupSafe.Markup', 'html'),
  ['(*)', '(**)'].map((from) => htmlFiller('#MarkupSafe.Markup().format', 'fill', from)),
  htmlFiller('#MarkupSafe.Markup().join', 'join', '(0)[]'),
  escaper('[html].escape?(!1|quote=false|0)', MARKS, 'html'),
  escaper('[html].escape?(1|quote=false|0)', '<>', 'html'),
  escaper('[cgi].escape?(!1|quote)', '<>', 'html'),
  escaper('[cgi].escape?(1|quote)', '<>"', 'html'),
  escaper('[bleach|nh3].clean', '<', 'html'),
  derived('[html].unescape', '(0) -> ()', 'decode'),
  // Markdown lets raw HTML through.
  derived('[markdown|markdown2].markdown', '(0) -> ()'),
  derived('[markdown_it].MarkdownIt?(!0|config)?(!1|options_update)().render', '(0) -> ()'),
  sink('html', '[django].utils.{safestring,html}.{mark_safe,SafeString}(0)', 'raw'),
  sanitizer('[django].utils.{safestring,html}.{mark_safe,SafeString}', 'html'),
  sink('html', '[django].utils.html.format_html(0)', 'raw'),
  sink('html', '[django].utils.html.format_html_join(1|format_string)', 'raw'),
  escaper('[django].utils.html.{escape,conditional_escape}', MARKS, 'html'),
  escaper('[django].utils.html.escapejs', `${MARKS}&=;\``, 'html'),
  ['(1..)', '(**)'].map((from) => htmlFiller('[django].utils.html.format_html', 'format', from)),
  [0, 1, 2, 3, 4].map((at) =>
    htmlFiller('[django].utils.html.format_html_join', 'format', `(2)[].${at}`),
  ),
  {
    ...derived('[django].utils.html.json_script', '(0|value)** -> ()', 'json', ['html']),
    removes: '<',
  },
);

const templateSources = rows(
  sink(
    'template',
    '[flask|quart].{render_template_string,stream_template_string}(0|source)',
    'jinja',
  ),
  sink('template', '[jinja2].Template(0|source)', 'jinja'),
  sink('template', '[jinja2].environment.Template(0|source)', 'jinja'),
  sink('template', '[jinja2].nativetypes.NativeTemplate(0|source)', 'jinja'),
  alias(
    'JinjaEnvironment',
    '[jinja2].Environment()',
    '[jinja2].nativetypes.NativeEnvironment()',
    '[jinja2].environment.Environment()',
    '#JinjaEnvironment.overlay()',
    '#FlaskRouter.jinja_env',
    '[fastapi|starlette].templating.Jinja2Templates().env',
  ),
  sink('template', '#JinjaEnvironment.{from_string,compile_expression}(0|source)', 'jinja'),
  alias('JinjaSandbox', '[jinja2].sandbox.{SandboxedEnvironment,ImmutableSandboxedEnvironment}()'),
  reader('[docxtpl].DocxTemplate', '(0|template_file)'),
  sink('template', '[docxtpl].DocxTemplate().render(this)', 'document'),
  sink('template', '[django].template.Template(0)', 'django'),
  sink('template', '[django].template.engines.*.from_string(0)', 'django'),
  sink('template', '[django].template.Engine().from_string(0)', 'django'),
  sink('template', '[mako].template.Template(0|text)', 'mako'),
  sink('template', '[tornado].template.Template(0)', 'jinja'),
);

export const markup = rows(escaping, templateSources);
