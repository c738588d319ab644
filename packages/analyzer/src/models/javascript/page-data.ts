import { alias, rows, source } from '../rows.js';

const loaders = rows(
  source(
    'response',
    '[@tanstack/react-query|react-query|@tanstack/vue-query|@apollo/client].{useQuery,useSuspenseQuery}().data',
  ),
  source('response', '[swr]().data'),
  // tRPC's client.
  source('response', '*.useQuery().data'),
  source('response', '[react-router|react-router-dom|@remix-run/react].useLoaderData()'),
  source('response', '{useFetch,useLazyFetch,useAsyncData}().data'),
  source('response', '$fetch()'),
  alias(
    'AngularHttp',
    '[@angular/common/http].HttpClient()',
    '[@angular/core].inject?(0=HttpClient)()',
  ),
  alias('AngularReply', '#AngularHttp.{get,post}()'),
  source('response', '#AngularReply.subscribe(0)<0>'),
  source('response', '#AngularReply.subscribe(0).next<0>'),
  alias('PageSocket', '{WebSocket,EventSource}()'),
  source('response', '#PageSocket.onmessage=<0>.data'),
  source('response', '#PageSocket.addEventListener(1)<0>.data'),
);

// The document of an editor is what its users have typed or pasted.
const editors = rows(
  alias(
    'NodeView',
    '[@tiptap/react|@tiptap/core|@tiptap/vue-3].{NodeViewProps,ReactNodeViewProps}()',
    '[@tiptap/react].ReactNodeViewRenderer(0)<0>',
  ),
  source('authored', '#NodeView.node.attrs'),
  source('authored', '*.getEntity().getData()'),
);

export const pageData = rows(loaders, editors);
