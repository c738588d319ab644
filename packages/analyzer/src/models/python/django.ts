import {
  alias,
  allBut,
  derived,
  encoder,
  form,
  guard,
  mark,
  ownUrl,
  record,
  rows,
  sanitizer,
  segment,
  signature,
  sink,
  source,
} from '../rows.js';
import type { ModelRow } from '../schema.js';
import { fileName, safeJoin } from './files.js';
import { urlBuilder } from './http-clients.js';
import { rendering } from './templates.js';

const METHODS =
  'get,post,put,patch,delete,dispatch,list,create,retrieve,update,partial_update,destroy';
const RESPONSES =
  '[django].http.{HttpResponse,HttpResponseBadRequest,HttpResponseNotFound,HttpResponseForbidden,HttpResponseGone,HttpResponseServerError}';
// The views inside an `include` belong to their own routes.
const VIEW = '?(!1|view=include)(1|view)';

const routing = rows(
  mark('exchange', '#{DjangoRequest,SomeRequest}'),
  alias(
    'DjangoViewClass',
    '[django].views.View',
    '[django].views.generic.*',
    '[django].views.generic.{base,detail,edit,list}.*',
    '[rest_framework].{views,generics,viewsets}.*',
  ),
  alias(
    'DjangoView',
    `[django].urls.{path,re_path}${VIEW}`,
    `[django].conf.urls.url${VIEW}`,
    '[rest_framework].decorators.{api_view,action}()(0)',
    `#DjangoViewClass.__init_subclass__(0).{${METHODS}}`,
  ),
  alias(
    'RestRouter',
    '[rest_framework].routers.{DefaultRouter,SimpleRouter}()',
    '[rest_framework_nested].routers.{DefaultRouter,SimpleRouter,NestedSimpleRouter,NestedDefaultRouter}()',
  ),
  source('params', `#DjangoViewClass.__init_subclass__(0).{${METHODS}}<1..>`),
  { ...segment('#DjangoViewClass().kwargs'), record: true },
  segment('#DjangoViewClass().kwargs.get()'),
  source('params', '[rest_framework].decorators.action()(0)<1..>'),
  source('params', `[django].urls.{path,re_path}${VIEW}<1..>`),
  source('params', `[django].conf.urls.url${VIEW}<1..>`),
  alias(
    'DjangoRequest',
    '#DjangoView<0>',
    '#DjangoViewClass().request',
    '[django].http.HttpRequest()',
    '[rest_framework].request.Request()',
  ),
);

/** The members that no other library's `request` has. */
function ownMembers(type: string): ModelRow[] {
  return [
    record('query', `${type}.{GET,query_params}`),
    form(`${type}.POST`),
    { type: 'source', route: `${type}.FILES`, channel: 'file', record: true, flat: true },
    record('cookie', `${type}.COOKIES`),
    record('header', `${type}.META`),
    ...alias('DjangoUpload', `${type}.FILES.*`, `${type}.FILES.get()`),
  ];
}

const requests = rows(
  ownMembers('#DjangoRequest'),
  record('body', '#DjangoRequest.data'),
  source('body', '#DjangoRequest.body'),
  record('header', '#DjangoRequest.headers'),
  // A view sees only the paths that match its route.
  source('url', '#DjangoRequest.{path,path_info}', 'redirect'),
  ownUrl('#DjangoRequest.{get_full_path,build_absolute_uri}?(!0)()'),
  source('upload', '#DjangoUpload.name', 'path'),
  derived('*.temporary_file_path', 'this -> ()<file>'),
  signature(['request|req', 'SomeRequest']),
  ownMembers('#SomeRequest'),
);

/** The fields, by their names less `Field`, that forms, models and serializers all have. */
const PLAIN = 'Integer,Float,Decimal,Date,Time,DateTime,Duration,Boolean,UUID,Slug,FilePath';
const SERIALIZERS =
  '[rest_framework].serializers.{Serializer,ModelSerializer,HyperlinkedModelSerializer}';
const EVERY = '{FormFields,ModelFields,SerializerFields}';

function fields(type: string, module: string, names: string): ModelRow[] {
  return alias(type, `#${module}.{${names.replace(/\w+/g, '$&Field')}}()`);
}

// What a form or a serializer has validated is what each of its declared fields lets through.
const validation = rows(
  form('*.cleaned_data'),
  record('body', '*.validated_data'),
  mark('validated', '*.{cleaned_data,validated_data}'),
  ['{create,validate}<0>', 'update<1>'].flatMap((method) => {
    const selector = `${SERIALIZERS}.__init_subclass__(0).${method}`;
    return [record('body', selector), mark('validated', selector)];
  }),
  alias('FormFields', '[django].forms', '[django].forms.{fields,models}'),
  alias('ModelFields', '[django].db.models'),
  alias('SerializerFields', '[rest_framework].{serializers,fields,relations}'),
  fields('PlainField', EVERY, PLAIN),
  fields('PlainField', '{FormFields,ModelFields}', 'NullBoolean'),
  fields('PlainField', '{FormFields,SerializerFields}', 'Choice,MultipleChoice'),
  fields(
    'PlainField',
    'FormFields',
    'SplitDateTime,TypedChoice,TypedMultipleChoice,ModelChoice,ModelMultipleChoice',
  ),
  fields(
    'PlainField',
    'ModelFields',
    'Auto,BigAuto,SmallAuto,BigInteger,SmallInteger,PositiveInteger,PositiveBigInteger,PositiveSmallInteger,OneToOne,ManyToMany',
  ),
  alias('PlainField', '#ModelFields.ForeignKey()'),
  fields(
    'PlainField',
    'SerializerFields',
    'BigInteger,PrimaryKeyRelated,SlugRelated,HyperlinkedRelated,StringRelated,ReadOnly,Hidden,SerializerMethod',
  ),
  fields('AddressField', '{FormFields,ModelFields}', 'GenericIPAddress'),
  fields('AddressField', 'SerializerFields', 'IPAddress'),
  fields('FileField', EVERY, 'File,Image'),
  fields('OpenField', EVERY, 'JSON'),
  fields('OpenField', 'SerializerFields', 'Dict,List'),
  fields('RegexField', '{FormFields,SerializerFields}', 'Regex'),
  alias('NestedForm', `${SERIALIZERS}()`),
);

const responses = rows(
  sink('html', `${RESPONSES}(0|content)`, 'response'),
  sink('html', `${RESPONSES}().write(0)`, 'response'),
  mark('content-type', `${RESPONSES}(1|content_type)`),
  sink(
    'redirect',
    '[django].http.{HttpResponseRedirect,HttpResponsePermanentRedirect}(0|redirect_to)',
  ),
  sink('redirect', '[django].shortcuts.redirect(0|to)'),
  sink('html', '[django].http.StreamingHttpResponse(0|streaming_content)', 'response'),
  sink('html', '[django].http.StreamingHttpResponse(0|streaming_content).*', 'response'),
  mark('content-type', '[django].http.StreamingHttpResponse(1|content_type)'),
  alias(
    'DjangoResponse',
    `${RESPONSES}()`,
    '[django].http.{StreamingHttpResponse,JsonResponse}()',
    '[django].shortcuts.render()',
    '[rest_framework].response.Response()',
  ),
  alias('DjangoHeaders', '#DjangoResponse', '#DjangoResponse.headers'),
  sink('redirect', '#DjangoHeaders.{Location,location}='),
  sink('redirect', `${RESPONSES}(headers).{Location,location}`),
  mark('content-type', '#DjangoHeaders.{Content-Type,content-type}='),
  sanitizer(RESPONSES),
  sanitizer(
    '[django].http.{StreamingHttpResponse,FileResponse,JsonResponse,HttpResponseRedirect,HttpResponsePermanentRedirect,Http404}',
  ),
  sanitizer('[django].shortcuts.{render,redirect,get_object_or_404,get_list_or_404}'),
  derived('[django].http.QueryDict', '(0|query_string) -> ()', 'query'),
  derived('[django].shortcuts.resolve_url', '(0|to) -> ()'),
  urlBuilder('[django].urls.{reverse,reverse_lazy}', '(2|args)[] -> ()', '(3|kwargs)[] -> ()'),
  rendering('[django].template.loader.render_to_string', '(1|context)'),
  encoder('[django].utils.text.slugify', '(0|value) -> ()', allBut('_-'), 'key'),
  fileName('[django].utils.text.get_valid_filename'),
  safeJoin('[django].utils._os.safe_join'),
  sanitizer('[rest_framework].response.Response'),
  derived(
    '[django].utils.encoding.{force_str,force_text,force_bytes,smart_str,iri_to_uri}',
    '(0) -> ()',
  ),
  derived('[django].utils.translation.{gettext,gettext_lazy,ugettext}', '(0) -> ()'),
  // It raises unless the path has a route, but a route may take any path.
  guard('vets', '[django].urls.resolve', 'redirect'),
  guard('own-url', '[django].utils.http.{url_has_allowed_host_and_scheme,is_safe_url}'),
);

export const django = rows(routing, requests, validation, responses);
