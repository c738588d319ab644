import { Router } from 'express';
import { archiveDelivery, archiveFolder } from '../services/archive.js';
import { readAttachment, readManual } from '../services/attachments.js';

export function fileRoutes() {
  const router = Router();

  router.get('/attachments', async (req, res) => {
    const text = await readAttachment(req.query.name);
    res.type('text/plain').send(text);
  });

  router.get('/manuals', async (req, res) => {
    res.type('text/plain').send(await readManual(req.query.name));
  });

  router.get('/export', async (req, res) => {
    const folder = req.query.folder;
    const archive = await archiveFolder({ folder });
    res.type('application/x-tar').send(archive);
  });

  router.get('/export/deliveries/:id', async (req, res) => {
    res.type('application/x-tar').send(await archiveDelivery(req.params.id));
  });

  return router;
}
