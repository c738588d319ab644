import { alias, rows, sink } from '../rows.js';

export const databases = rows(
  alias('SqlDb', '[database/sql].{DB,Tx,Open}()'),
  sink('sql', '#SqlDb.{Query,QueryRow,Exec}(0)'),
  alias('GormDb', '[gorm.io/gorm].{DB,Open}()', '#GormDb.{WithContext,Model,Where}()'),
  sink('sql', '#GormDb.{Raw,Exec,Order}(0)'),
);
