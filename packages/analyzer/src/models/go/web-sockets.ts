import { alias, inert, record, rows, source } from '../rows.js';

const GORILLA =
  '[github.com/gorilla/websocket|github.com/fasthttp/websocket|github.com/gofiber/websocket|github.com/gofiber/contrib/websocket]';
const CODER = '[github.com/coder/websocket|nhooyr.io/websocket]';
const CODER_JSON = '[github.com/coder/websocket/wsjson|nhooyr.io/websocket/wsjson]';
const NET = '[golang.org/x/net/websocket]';

export const webSockets = rows(
  alias('WebSocket', `${GORILLA}.Conn()`, `${GORILLA}.Upgrader().Upgrade()`),
  source('message', '#WebSocket.{ReadMessage,NextReader}().$1'),
  record('message', '#WebSocket.ReadJSON(0)'),
  inert('#WebSocket.{WriteMessage,WriteJSON,WriteControl}'),
  source('message', `${CODER}.{Conn,Accept}().{Read,Reader}().$1`),
  record('message', `${CODER_JSON}.Read(2)`),
  source('message', `${NET}.Message.Receive(1)`),
  record('message', `${NET}.JSON.Receive(1)`),
  source(
    'message',
    '[github.com/gobwas/ws/wsutil].{ReadClientData,ReadClientText,ReadClientBinary}()',
  ),
  source(
    'message',
    '[github.com/olahol/melody|gopkg.in/olahol/melody].{New,Melody}().{HandleMessage,HandleMessageBinary}(0)<1>',
  ),
);
