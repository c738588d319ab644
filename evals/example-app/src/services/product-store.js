const SORT_COLUMNS = ['name', 'price', 'stock'];

export class ProductStore {
  constructor(db) {
    this.db = db;
  }

  async inCategory({ category }) {
    const sql = `SELECT * FROM products WHERE category = '${category}' ORDER BY name`;
    const result = await this.db.query(sql); // bug: sql-injection
    return result.rows;
  }

  // Safe: the column comes from a fixed list.
  async list(sort) {
    const column = SORT_COLUMNS.includes(sort) ? sort : 'name';
    const result = await this.db.query(`SELECT * FROM products ORDER BY ${column}`);
    return result.rows;
  }

  // Safe: the value is a bound parameter.
  async search(text) {
    const sql = 'SELECT * FROM products WHERE name ILIKE $1 ORDER BY name';
    const result = await this.db.query(sql, [`%${text}%`]);
    return result.rows;
  }

  // Safe: a number holds no SQL.
  async find(id) {
    const result = await this.db.query(`SELECT * FROM products WHERE id = ${Number(id)}`);
    return result.rows[0];
  }
}
