import { alias, role, rows, sanitizer, sink } from '../rows.js';
import type { ModelRow } from '../schema.js';

const VERBS = 'get,post,put,patch,delete,del,head,options';

/** The call takes a URL, or options that hold one. The reply is not made of its input. */
function requests(selector: string, fields?: string, variety?: string): ModelRow[] {
  const inOptions = fields ? [sink('request', `${selector}(0).{${fields}}`, variety)] : [];
  return [sink('request', `${selector}(0)`), ...inOptions, sanitizer(selector)];
}

const axios = rows(
  // An absolute URL overrides `baseURL`, so an instance is as open as the module.
  alias('Axios', '[axios|redaxios]', '#Axios.{create,Axios,AxiosInstance}()'),
  alias('Axios', '[@nestjs/axios].HttpService()', '#Axios.axiosRef'),
  requests('#Axios', 'url,baseURL'),
  requests('#Axios.request', 'url,baseURL'),
  requests(`#Axios.{${VERBS},postForm,putForm,patchForm}`),
  sink('request', '#Axios.create(0).baseURL', 'base'),
  sink('request', '#Axios.{get,delete,head,options}(1).baseURL', 'base'),
  sink('request', '#Axios.{post,put,patch}(2).baseURL', 'base'),
);

const others = rows(
  // In got an absolute URL can override `prefixUrl`. In ky it is appended to it.
  alias('Got', '[got]', '[got].got', '#Got.extend()'),
  requests('#Got', 'url'),
  requests(`#Got.{${VERBS},stream,paginate}`, 'url'),
  requests(`#Got.stream.{${VERBS}}`, 'url'),
  // An absolute URL overrides `baseURL` here too.
  alias('Ofetch', '[ofetch].{ofetch,$fetch}', '#Ofetch.create()'),
  requests('#Ofetch'),
  requests('#Ofetch.{raw,native}'),
  alias('Ky', '[ky|ky-universal]', '#Ky.{extend,create}?(!0.prefixUrl)()'),
  requests('#Ky?(!1.prefixUrl)'),
  requests(`#Ky.{${VERBS}}?(!1.prefixUrl)`),
  sink('request', '#{Got,Ky}.{extend,create}(0).prefixUrl', 'base'),

  requests('[node-fetch|cross-fetch|isomorphic-fetch|isomorphic-unfetch|make-fetch-happen]'),
  requests('[undici|cross-fetch].fetch'),
  requests('[undici].{request,stream,pipeline}'),
  sink('request', '[undici].{Client,Pool}(0)'),
  requests('[follow-redirects].{http,https}.{get,request}', 'host,hostname', 'host'),

  alias(
    'RequestClient',
    '[request|request-promise|request-promise-native|postman-request|@cypress/request]',
    '#RequestClient.defaults?(!0.baseUrl)()',
  ),
  requests('#RequestClient?(!*.baseUrl)', 'url,uri'),
  requests(`#RequestClient.{${VERBS},getAsync,postAsync}?(!*.baseUrl)`, 'url,uri'),

  alias('Superagent', '[superagent]', '#Superagent.agent()'),
  requests(`#Superagent.{${VERBS}}`),
  sink('request', '[superagent]?(!1)(0)'),
  sink('request', '[superagent]?(0=get|post|put|patch|delete|head)(1)'),

  requests('[needle].{get,head,post,put,patch,delete}'),
  sink('request', '[needle](1)'),
  sink('request', '[needle].request(1)'),

  sink('request', '[ws](0)'),
  sink('request', '[ws].WebSocket(0)'),
);

const browsers = rows(
  alias(
    'BrowserDriver',
    '[puppeteer|puppeteer-core|puppeteer-extra]',
    '[playwright|playwright-core].{chromium,firefox,webkit}',
  ),
  alias(
    'DrivenBrowser',
    '#BrowserDriver.{launch,connect,connectOverCDP,launchPersistentContext}()',
    '[puppeteer|puppeteer-core|playwright|playwright-core].{Browser,BrowserContext}()',
    '#DrivenBrowser.{newContext,createBrowserContext,createIncognitoBrowserContext}()',
  ),
  alias(
    'DrivenPage',
    '#DrivenBrowser.newPage()',
    '[puppeteer|puppeteer-core|playwright|playwright-core].Page()',
  ),
  requests('#DrivenPage.goto'),
  sink('code', '#DrivenPage.{evaluate,evaluateHandle,evaluateOnNewDocument,waitForFunction}(0)'),
  sink('code', '#DrivenPage.addScriptTag(0).content'),
  role('loaded-page', '#DrivenPage.setContent(0)', '[html-pdf].create(0)'),
  // The DevTools protocol.
  sink('request', '*.Page.navigate(0).url'),
);

export const httpClients = rows(axios, others, browsers);
