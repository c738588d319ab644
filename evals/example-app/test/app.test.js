import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { after, before, test } from 'node:test';
import { createApp } from '../src/app.js';
import { openDatabase } from '../src/database.js';

let db;
let base;
const servers = [];

async function serve(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  servers.push(server);
  await once(server, 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

const get = (path, headers) => fetch(base + path, { redirect: 'manual', headers });
const post = (path, body) =>
  fetch(base + path, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  });
const text = async (path) => (await get(path)).text();
const names = async (path) => (await (await get(path)).json()).map((product) => product.name);

before(async () => {
  db = await openDatabase();
  base = await serve(createApp(db));
});

after(async () => {
  for (const server of servers) server.close().closeAllConnections();
  await db.close();
});

test('lists products by category and by price', async () => {
  assert.deepEqual(await names('/categories/tools'), ['Claw hammer', 'Cordless drill']);
  assert.equal((await names('/products?sort=price'))[0], 'Hex bolt');
});

test('finds one product, or answers 404', async () => {
  assert.equal((await (await get('/products/2-door-hinge')).json()).stock, 12);
  assert.equal((await get('/products/99')).status, 404);
});

test('shows the welcome and search pages', async () => {
  assert.match(await text('/?name=A%26B'), /Welcome, A&amp;B/);
  assert.match(await text('/search?q=drill'), /Results for drill.*<li>Cordless drill<\/li>/);
});

test('serves attachments and manuals', async () => {
  assert.match(await text('/attachments?name=delivery-1001.txt'), /40 hex bolts/);
  assert.match(await text('/manuals?name=drill.txt'), /Charge the battery/);
  assert.equal((await get('/attachments?name=missing.txt')).status, 404);
});

test('exports a folder and a delivery as tar archives', async () => {
  assert.match(await text('/export?folder=manuals'), /manuals\/drill\.txt/);
  assert.match(await text('/export/deliveries/1002'), /3 cordless drills/);
});

test('quotes a price from a formula', async () => {
  const quote = { productId: 3, quantity: 2, formula: 'price * quantity - 10' };
  assert.deepEqual(await (await post('/quotes', quote)).json(), { total: 170 });
});

test('previews a supplier feed', async () => {
  const url = await serve((req, res) => res.end(JSON.stringify({ items: ['nut', 'washer'] })));
  const response = await post('/suppliers/preview', { name: 'Ironworks', url });
  assert.deepEqual(await response.json(), { supplier: 'Ironworks', items: 2 });
});

test('redirects after sign-out and from short links', async () => {
  assert.equal((await get('/sign-out?next=/search')).headers.get('location'), '/search');
  assert.equal((await get('/p/3')).headers.get('location'), '/products/3');
});

test("lists and collects a worker's own reservations", async () => {
  const headers = { authorization: 'early-shift' };
  const collect = (id) => fetch(`${base}/reservations/${id}/collect`, { method: 'POST', headers });
  assert.equal((await get('/reservations')).status, 401);
  assert.equal((await (await get('/reservations', headers)).json()).length, 1);
  assert.deepEqual([(await collect(1)).status, (await collect(2)).status], [204, 404]);
});

test('refuses requests that another site started', async () => {
  assert.equal((await get('/', { 'sec-fetch-site': 'cross-site' })).status, 403);
});
