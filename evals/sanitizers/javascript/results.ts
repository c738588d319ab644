import type { Probe } from '../probe.js';

/** Calls whose result is not computed from the text of an argument. Those of sinks need no entry. */
export const RESULTS: Probe[] = [
  {
    routes: ['#MeteorCheck?(!1=String|Object|Any)', '#MeteorCheck?(1=String)'],
    reason: "It gives nothing, and loads only in Meteor's own runtime.",
  },
  {
    routes: ['#HapiToolkit.view', '#HapiResponse.{code,type,header,state}'],
    reason: 'It gives a response, not text.',
  },
  {
    routes: [
      '*.{$queryRaw,$executeRaw}',
      '#Bun.sql',
      '#PostgresJs',
      '#Pglite.sql',
      '#SqliteClient.{prepare,query}().{run,get,all,each,iterate}',
    ],
    reason: 'It binds its values, and gives the rows of the query.',
  },
  {
    routes: ['#PrismaSql.join', '#SqlTag.{join,identifier,param,placeholder,ref,id,table,val}'],
    reason: 'It gives a node of a query, which the builder binds or quotes.',
  },
  {
    routes: [
      '*.{querySelector,querySelectorAll,getElementById,createElement,createTextNode}',
      '#JQuery.{find,filter,closest,parent,parents,children,siblings,first,last,eq,next,prev,not,add,end,clone}',
      '#JQuery.{addClass,removeClass,toggleClass,css,show,hide,empty,on,off}',
    ],
    reason: 'It gives elements of the page.',
  },
  {
    routes: [
      '#Fs.{pathExists,pathExistsSync,pathExistsAsync,statAsync,lstatAsync}',
      '[shelljs].{test,which}',
    ],
    reason: 'It tells what is on the disk.',
  },
  { routes: '[dax-sh].$', reason: 'It gives the output of a command.' },
];
