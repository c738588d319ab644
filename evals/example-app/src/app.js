import express from 'express';
import { localOnly } from './local-only.js';
import { fileRoutes } from './routes/files.js';
import { pageRoutes } from './routes/pages.js';
import { productRoutes } from './routes/products.js';
import { reservationRoutes } from './routes/reservations.js';
import { supplierRoutes } from './routes/suppliers.js';
import { ProductStore } from './services/product-store.js';

export function createApp(db) {
  const store = new ProductStore(db);
  const app = express();
  app.use(localOnly);
  app.use(express.json());
  app.use(pageRoutes(store));
  app.use(productRoutes(store));
  app.use(fileRoutes());
  app.use(supplierRoutes());
  app.use(reservationRoutes(db));
  app.use((error, req, res, next) => {
    if (res.headersSent) return next(error);
    const status = error.code === 'ENOENT' ? 404 : (error.status ?? 500);
    res.status(status).json({ error: status === 404 ? 'Not found' : 'The request failed' });
  });
  return app;
}
