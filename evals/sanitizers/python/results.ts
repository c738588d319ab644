import type { Probe } from '../probe.js';

/** The rows that have nothing to call. Those about the result of a sink need no entry. */
export const RESULTS: Probe[] = [
  {
    routes: [
      '[aiohttp].web.json_response',
      '[django].http.{FileResponse,JsonResponse,Http404}',
      '[rest_framework].response.Response',
      '[fastapi|starlette].responses.*',
      '[flask|quart].{jsonify,abort}',
    ],
    reason: 'It gives or raises a response, not text.',
  },
  {
    routes: '*.{fetchone,fetchall,fetchmany,first_or_404,get_or_404,get_or_create}',
    reason: 'It gives the rows of a query.',
  },
  {
    routes: [
      '#Composed.{format,join}',
      '#SqlAlchemy.{select,insert,update,delete,and_,or_}',
      '#SqlExpression.{select,select_from,insert,update,delete,where,filter,filter_by,values,join,outerjoin,order_by,group_by,having,limit,offset,options,returning,distinct,bindparams,params}',
      '*.{filter_by,where,order_by}',
    ],
    reason: 'It gives a node of a query, which the builder binds or quotes.',
  },
  {
    routes: ['#OsPath.{exists,isfile,isdir,getsize,getmtime}', '*.{exists,is_file,is_dir}'],
    reason: 'It tells what is on the disk.',
  },
  {
    routes: ['#MarkupSafe.Markup', '[django].utils.{safestring,html}.{mark_safe,SafeString}'],
    reason: 'It is a sink itself, and the flow is reported there.',
  },
  {
    routes: [
      '*.{render,render_async}',
      '[flask|quart].{render_template,render_template_string}',
      '[django].template.loader.render_to_string',
    ],
    reason: 'What a page makes of its data is decided by reading its template.',
  },
  {
    routes: '[pickle|cPickle|_pickle|dill|cloudpickle|marshal].dumps',
    reason: 'It writes a text as a string, which loading does not run.',
  },
  {
    routes: [
      '[pydantic].{field_validator,validator}',
      '[pydantic|sqlmodel].Field?(pattern)',
      '[pydantic|sqlmodel].Field?(regex)',
    ],
    reason: 'It only turns a finding into a hypothesis.',
  },
  {
    routes: '[psycopg2].sql.{Identifier,Literal}',
    reason: 'It needs a connection to quote. Its successor is run.',
  },
  {
    routes: [
      '[pipes].quote',
      '[werkzeug].secure_filename',
      '[flask].safe_join',
      '[django].utils.http.is_safe_url',
    ],
    reason: 'It is the old name of a function that is run.',
  },
  {
    routes: ['[cgi].escape?(!1|quote)', '[cgi].escape?(1|quote)'],
    reason: 'Python has it only before 3.8.',
  },
];
