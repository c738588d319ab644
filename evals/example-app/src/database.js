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
    CREATE TABLE workers (id serial PRIMARY KEY, key text NOT NULL);
    INSERT INTO workers (key) VALUES ('early-shift'), ('late-shift');
    CREATE TABLE reservations (
      id serial PRIMARY KEY,
      user_id integer NOT NULL,
      product_id integer NOT NULL,
      collected boolean NOT NULL DEFAULT false
    );
    INSERT INTO reservations (user_id, product_id) VALUES (1, 3), (2, 4);
  `);
  return db;
}
