/** A web page in your browser can reach loopback too, so requests from other sites are refused. */
export function localOnly(req, res, next) {
  const site = req.get('sec-fetch-site') ?? 'none';
  const local = ['127.0.0.1', 'localhost'].includes(req.hostname);
  if (local && ['none', 'same-origin'].includes(site)) return next();
  res.status(403).json({ error: 'Local requests only' });
}
