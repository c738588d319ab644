/** Two resources, a shared guard and a shared service, a page, and code that no route runs. */
export const NOTES_APP = {
  'package.json': '{"private":true,"dependencies":{"express":"^4.21.0","@prisma/client":"5.6.0"}}',
  'prisma/schema.prisma': 'model Note {\n  id Int @id\n  ownerId Int\n}\n',
  'src/app.js': `const express = require('express');
const app = express();
app.use('/notes', require('./notes'));
app.use('/tags', require('./tags'));
app.listen(3000);
`,
  'src/guard.js': `exports.signedIn = function signedIn(req, res, next) {
  if (!req.user) return res.sendStatus(401);
  next();
};
`,
  'src/notes.js': `const router = require('express').Router();
const { signedIn } = require('./guard');
const store = require('./store');
router.delete('/:id', signedIn, async (req, res) => {
  res.json(await store.removeNote(req.params.id, store.pageOf(req.query)));
});
module.exports = router;
`,
  'src/tags.js': `const router = require('express').Router();
const { signedIn } = require('./guard');
const store = require('./store');
router.get('/', signedIn, async (req, res) => {
  res.json(await store.listTags(store.pageOf(req.query)));
});
module.exports = router;
`,
  'src/store.js': `const { PrismaClient } = require('@prisma/client');
const db = new PrismaClient();
function pageOf(query) {
  return { skip: query.page * 20, take: query.size - 1 };
}
${'\n'.repeat(5)}
function removeNote(id) {
  return db.note.delete({ where: { id } });
}
${'\n'.repeat(5)}
function listTags(page) {
  return db.tag.findMany({ ...page, orderBy: { name: 'dsc' } });
}
${'\n'.repeat(5)}
function neverCalled() {
  return 'left alone';
}
module.exports = { pageOf, removeNote, listTags, neverCalled };
`,
  'web/package.json': '{"private":true,"dependencies":{"react":"18.0.0"}}',
  'web/Page.jsx': 'export function Page() {\n  return <p>front end</p>;\n}\n',
};
