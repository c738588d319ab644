import { Router } from 'express';

/** Finds the worker whose key the request brings. */
function signedIn(db) {
  return async (req, res, next) => {
    const key = req.headers.authorization;
    const result = await db.query('SELECT * FROM workers WHERE key = $1', [key]);
    req.user = result.rows[0];
    if (!req.user) return res.sendStatus(401);
    next();
  };
}

export function reservationRoutes(db) {
  const router = Router();
  router.use('/reservations', signedIn(db));

  router.get('/reservations', async (req, res) => {
    const result = await db.query('SELECT * FROM reservations WHERE user_id = $1', [req.user.id]);
    res.json(result.rows);
  });

  // Safe: the filter holds the caller.
  router.post('/reservations/:id/collect', async (req, res) => {
    const sql = 'UPDATE reservations SET collected = true WHERE id = $1 AND user_id = $2';
    const result = await db.query(sql, [req.params.id, req.user.id]);
    res.sendStatus(result.affectedRows > 0 ? 204 : 404);
  });

  router.delete('/reservations/:id', async (req, res) => {
    const sql = 'DELETE FROM reservations WHERE id = $1';
    const result = await db.query(sql, [req.params.id]); // bug: unchecked-owner
    res.sendStatus(result.affectedRows > 0 ? 204 : 404);
  });

  return router;
}
