import { Router } from 'express';
import { loadFeed, lookUp } from '../services/supplier-feed.js';

export function supplierRoutes() {
  const router = Router();

  router.post('/suppliers/preview', (req, res, next) => {
    Promise.resolve({ name: req.body.name, feedUrl: req.body.url })
      .then(loadFeed)
      .then((preview) => res.json(preview))
      .catch(next);
  });

  router.get('/catalogue/:code', async (req, res) => {
    res.json(await lookUp(req.params.code));
  });

  return router;
}
