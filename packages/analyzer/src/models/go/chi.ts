import { derived, inert, record, rows, segment, sink } from '../rows.js';

const CHI = '[github.com/go-chi/chi]';
const RENDER = '[github.com/go-chi/render]';

export const chi = rows(
  segment(`${CHI}.{URLParam,URLParamFromCtx}()`),
  segment(`${CHI}.RouteContext().URLParam()`),
  record('body', `${RENDER}.{Bind,Decode,DefaultDecoder}(1)`),
  derived(`${RENDER}.{DecodeJSON,DecodeXML,DecodeForm}`, '(0) -> (1)', 'decode'),
  sink('html', `${RENDER}.HTML(2)`, 'response'),
  inert(`${RENDER}.{JSON,XML,PlainText,Data,Render,RenderList,Respond,Status}`),
);
