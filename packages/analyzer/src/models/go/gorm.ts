import { alias, reads, rows, sanitizer, sink, writes } from '../rows.js';

const GORM = '[gorm.io/gorm|github.com/jinzhu/gorm]';
const FINDS = 'First,Take,Last,Find,FirstOrInit';
const CHANGES = 'Create,CreateInBatches,Save,Update,Updates,UpdateColumn,UpdateColumns,Delete';
const TAKES_SQL = 'Raw,Exec,Table,Joins,InnerJoins,Group,Pluck';
const FILTERS = 'Where,Or,Not,Having';
const GOES_ON =
  `${FINDS},${CHANGES},${TAKES_SQL},${FILTERS},Select,Distinct,Order,Model,Preload,Omit,Limit,Offset,` +
  'Scopes,Clauses,Attrs,Assign,Unscoped,FirstOrCreate,FindInBatches,Count,Scan,Session,WithContext,Debug,Begin,Set,New';

/** A `condition` is SQL if it is a text. A struct, a map or a list is bound, and its keys are quoted. */
export const gorm = rows(
  alias('Gorm', `${GORM}.{DB,Open,G}()`, `#Gorm.{${GOES_ON}}()`),
  sanitizer(`#Gorm.{${GOES_ON}}`),
  sanitizer(`${GORM}.Expr`),
  sink('sql', `#Gorm.{${TAKES_SQL},Select,Distinct}(0)`),
  sink('sql', '#Gorm.{Select,Distinct}(0).*'),
  sink('sql', `#Gorm.{${FILTERS},Order}(0)`, 'condition'),
  sink('sql', `#Gorm.{${FINDS},FirstOrCreate,Delete,Preload}(1)`, 'condition'),
  sink('sql', `${GORM}.Expr(0)`),
  sink('sql', '[gorm.io/gorm/clause].{Expr,NamedExpr}().SQL='),

  reads('#Gorm.Table', { store: '(0)', part: true }),
  reads('#Gorm.Model', { store: '(0)', key: '(0).ID', part: true }),
  reads(`#Gorm.{${FILTERS},Joins,InnerJoins}`, { key: '(*)', part: true }),
  reads('#Gorm.Select', { columns: '(*)', part: true }),
  reads('#Gorm.Raw', { part: true }),
  reads(`#Gorm.{${FINDS}}`, { store: '(0)', key: '(1..)', into: '(0)' }),
  reads('#Gorm.{First,Take}', { key: '(0).ID' }),
  reads('#Gorm.{Scan,FindInBatches}', { store: '(0)', into: '(0)' }),
  reads('#Gorm.Pluck', { columns: '(0)', into: '(1)' }),
  reads('#Gorm.{Count,Row,Rows}'),
  writes('create', '#Gorm.{Create,CreateInBatches}', { store: '(0)', data: '(0)' }),
  writes('create', '#Gorm.FirstOrCreate', { store: '(0)', key: '(1..)', data: '(0)' }),
  writes('save', '#Gorm.Save', { store: '(0)', key: '(0).ID', data: '(0)' }),
  writes('update', '#Gorm.{Updates,UpdateColumns}', { store: '(0)', key: '(0).ID', data: '(0)' }),
  writes('update', '#Gorm.{Update,UpdateColumn}', { columns: '(0)', data: '(last)' }),
  writes('delete', '#Gorm.Delete', { store: '(0)', key: '(1..)' }),
  writes('delete', '#Gorm.Delete', { key: '(0).ID' }),
);
