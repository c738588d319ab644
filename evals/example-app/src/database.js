import { PGlite } from '@electric-sql/pglite';

/** An in-memory PostgreSQL, filled afresh at each start. */
export async function openDatabase() {
  const db = new PGlite();
  await db.exec(`
    CREATE TABLE products (
      id serial PRIMARY KEY,
      name text NOT NULL,
      category text NOT NULL,
      price integer NOT NULL,
      stock integer NOT NULL
    );
    INSERT INTO products (name, category, price, stock) VALUES
      ('Hex bolt', 'fasteners', 2, 40),
      ('Door hinge', 'fittings', 6, 12),
      ('Cordless drill', 'tools', 90, 3),
      ('Claw hammer', 'tools', 15, 8);
  `);
  return db;
}
