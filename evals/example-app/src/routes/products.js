import { Router } from 'express';
import { PriceRule } from '../services/price-rule.js';

export function productRoutes(store) {
  const router = Router();

  router.get('/products', async (req, res) => {
    res.json(await store.list(req.query.sort));
  });

  router.get('/categories/:category', async (req, res) => {
    const filter = { category: req.params.category };
    res.json(await store.inCategory(filter));
  });

  router.get('/products/:id', async (req, res, next) => {
    // Safe: this exec belongs to a regular expression.
    const match = /^(\d{1,9})(?:-[a-z-]+)?$/.exec(req.params.id);
    const product = match && (await store.find(match[1]));
    if (!product) return next();
    res.json(product);
  });

  router.post('/quotes', async (req, res, next) => {
    const { productId, quantity, formula } = req.body;
    const product = await store.find(productId);
    if (!product) return next();
    const rule = new PriceRule(formula);
    res.json({ total: rule.total(product.price, Number(quantity)) });
  });

  return router;
}
