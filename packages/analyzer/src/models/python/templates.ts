import { derived, rows, sanitizer, sink } from '../rows.js';
import type { ModelRow } from '../schema.js';

const FLASK = '[flask|quart]';
const DJANGO_RESPONSE = '[django].template.response';
const LOADER = '[django].template.loader';

/** For a page, the template is read. Any other text may hold the data too, as a query or a command. */
export function rendering(selector: string, ...data: string[]): ModelRow[] {
  return data.map((from) => derived(selector, `${from}** -> ()`, 'maybe', ['html']));
}

/** The variety of a `view` says which part of a rendering the value is. */
const byName = rows(
  sink('view', `${FLASK}.{render_template,stream_template}(0|template_name_or_list)`, 'flask-name'),
  sink('view', `${FLASK}.{render_template_string,stream_template_string}(0|source)`, 'source'),
  sink('view', '[django].shortcuts.render(1|template_name)', 'name'),
  sink('view', '[django].shortcuts.render_to_response(0|template_name)', 'name'),
  sink('view', `${LOADER}.render_to_string(0|template_name)`, 'name'),
  sink('view', `${DJANGO_RESPONSE}.TemplateResponse(1|template)`, 'name'),
  sink('view', `${DJANGO_RESPONSE}.SimpleTemplateResponse(0|template)`, 'name'),
  sink('view', '[aiohttp_jinja2].{render_template,render_template_async,render_string}(0)', 'name'),
  // Starlette takes the request first or in the context, and many a view class has such a method.
  sink('view', '*.TemplateResponse(0|name)', 'name'),
  sink('view', '*.TemplateResponse(1)', 'name'),
  sink('view', '*.{render,render_template}(0)', 'name'),
  sink('view', '[aiohttp_jinja2].template()(0)', 'decorated'),
  sink('view', '#DjangoViewClass.__init_subclass__(0)', 'class'),
);

const byObject = rows(
  sink('view', '*.{get_template,select_template}(0|name)', 'loaded-name'),
  sink('view', `${LOADER}.{get_template,select_template}(0)`, 'loaded-name'),
  sink('view', '*.from_string(0|source)', 'loaded-source'),
  sink('view', '[django].template.Template(0)', 'loaded-source'),
  sink('view', '[jinja2].Template(0|source)', 'bare-source'),
  sink('view', '*.{render,render_async,stream,generate}(this)', 'loaded'),
  rendering('*.{render,render_async}', '(*)', '(**)'),
  sanitizer('*.TemplateResponse'),
);

const everyPage = rows(
  sink('view', '*.{context_processor,app_context_processor}(0)()', 'shared'),
  sink('view', `${FLASK}.flash(0|message)`, 'message'),
  sink('view', '[django].contrib.messages.{debug,info,success,warning,error}(1)', 'message'),
  sink('view', '[django].contrib.messages.add_message(2)', 'message'),
  sink('view', '[aiohttp_jinja2].setup(autoescape)', 'autoescape'),
  sink('view', '[fastapi|starlette].templating.Jinja2Templates(autoescape)', 'autoescape'),
);

export const templates = rows(byName, byObject, everyPage);
