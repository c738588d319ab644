import { it } from 'vitest';
import { express, route } from './applications.js';
import { expectFixes } from './harness.js';

it("a patched application refuses a folder in Multer's storage", () =>
  expectFixes(express(4, { multer: ['^2'] }), {
    'a destination': {
      source: route(
        "multer({ storage }).single('file'), (req, res) => res.json(req.file.destination)",
        `const multer = require('multer');
const storage = multer.diskStorage({
  destination(req, file, cb) {
    const folder = path.join('uploads', req.query.user);
    fs.mkdirSync(folder, { recursive: true });
    cb(null, folder);
  },
});`,
      ),
      ordinary: ['alice', 'new/folder'].map((user) => ({ user, file: 'a' })),
      triggers: [{ user: '../docs-private', file: 'a' }],
      shows: 'docs-private',
      status: 400,
    },
  }));
