import { alias, rows, sink } from '../rows.js';

export const databases = rows(
  alias('SqlClient', '[@electric-sql/pglite].PGlite()', '[pg].{Client,Pool}()'),
  sink('sql', '#SqlClient.{query,exec}(0)'),
);
