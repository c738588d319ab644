import { alias, derived, rows, sanitizer, sink } from '../rows.js';

const escaping = rows(
  alias('MarkupSafe', '[markupsafe|flask|quart|jinja2]'),
  sanitizer('#MarkupSafe.escape', 'html'),
  sanitizer('#MarkupSafe.Markup.escape', 'html'),
  sink('html', '#MarkupSafe.Markup(0)', 'raw'),
  sanitizer('#MarkupSafe.Markup', 'html'),
  sanitizer('#MarkupSafe.Markup().{format,join}'),
  sanitizer('[html|cgi].escape', 'html'),
  sanitizer('[bleach|nh3].clean', 'html'),
  derived('[html].unescape', '(0) -> ()', 'decode'),
  // Markdown lets raw HTML through.
  derived('[markdown|markdown2].markdown', '(0) -> ()'),
  sink('html', '[django].utils.{safestring,html}.{mark_safe,SafeString}(0)', 'raw'),
  sanitizer('[django].utils.{safestring,html}.{mark_safe,SafeString}', 'html'),
  sink('html', '[django].utils.html.format_html(0)', 'raw'),
  sanitizer('[django].utils.html.{escape,conditional_escape,escapejs}', 'html'),
  sanitizer('[django].utils.html.{format_html,format_html_join,json_script}'),
);

const templateSources = rows(
  sink('template', '[flask|quart].render_template_string(0|source)', 'jinja'),
  sink('template', '[jinja2].Template(0|source)', 'jinja'),
  alias('JinjaEnvironment', '[jinja2].Environment()', '#FlaskRouter.jinja_env'),
  sink('template', '#JinjaEnvironment.from_string(0|source)', 'jinja'),
  sink('template', '[django].template.Template(0)', 'django'),
  sink('template', '[django].template.engines.*.from_string(0)', 'django'),
  sink('template', '[django].template.Engine().from_string(0)', 'django'),
  sink('template', '[mako].template.Template(0|text)', 'mako'),
  sink('template', '[tornado].template.Template(0)', 'jinja'),
);

export const markup = rows(escaping, templateSources);
