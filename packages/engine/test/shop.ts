/** An Express application with a public route, two for users and one for a role. */
export const SHOP = {
  'package.json': '{"private":true}',
  'app.js': `const express = require('express');
const jwt = require('jsonwebtoken');
const { exec } = require('child_process');
const orders = require('./orders/handlers.js');
const app = express();
function signedIn(req, res, next) {
  try {
    req.user = jwt.verify(req.headers.authorization, process.env.KEY);
  } catch {
    return res.sendStatus(401);
  }
  next();
}
function admin(req, res, next) {
  if (req.user.role !== 'admin') return res.sendStatus(403);
  next();
}
app.get('/ping', (req, res) => {
  exec('ping ' + req.query.host);
  res.end();
});
app.use(signedIn);
app.get('/orders/:id', orders.show);
app.put('/orders/:id', orders.show);
app.delete('/orders/:id', admin, orders.remove);
`,
  'orders/handlers.js': `const all = new Map();
exports.show = (req, res) => {
  res.json(all.get(req.params.id));
};
exports.remove = (req, res) => {
  all.delete(req.params.id);
  res.end();
};
`,
};
