import { Router } from 'express';
import { escapeHtml, page } from '../html.js';

export function pageRoutes(store) {
  const router = Router();

  // Safe: the name is escaped.
  router.get('/', (req, res) => {
    res.send(page({ heading: `Welcome, ${escapeHtml(req.query.name ?? 'guest')}` }));
  });

  router.get('/search', async (req, res) => {
    const text = req.query.q ?? '';
    const products = await store.search(text);
    const items = products.map((product) => product.name);
    res.send(page({ heading: `Results for ${text}`, items })); // bug: xss
  });

  router.get('/sign-out', (req, res) => {
    res.clearCookie('session');
    res.redirect(req.query.next ?? '/'); // bug: open-redirect
  });

  // Safe: the target always starts with a path on this site.
  router.get('/p/:id', (req, res) => {
    res.redirect(`/products/${encodeURIComponent(req.params.id)}`);
  });

  return router;
}
