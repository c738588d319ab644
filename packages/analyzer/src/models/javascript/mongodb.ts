import { alias, rows, sanitizer, sink } from '../rows.js';

const ONE =
  'find,findOne,exists,countDocuments,updateOne,replaceOne,deleteOne,findOneAndUpdate,findOneAndDelete,findOneAndReplace';
const BY_ID = 'findById,findByIdAndUpdate,findByIdAndDelete,findByIdAndRemove';
const MANY = 'updateMany,deleteMany,remove';

export const mongodb = rows(
  alias(
    'Mongoose',
    '[mongoose]',
    '#Mongoose.{connection,mongoose}',
    '#Mongoose.createConnection()',
  ),
  alias(
    'MongoDatabase',
    '[mongodb].Db()',
    '[mongodb].MongoClient().db()',
    '[mongodb].MongoClient().connect().db()',
    '[mongodb].MongoClient.connect().db()',
    '[mongodb].MongoClient.connect(last)<1>',
    '#MongoDatabase.db()',
    '#Mongoose.db',
  ),
  alias(
    'MongoCollection',
    '#Mongoose.{model,Model}()',
    '#Mongoose.models.*',
    '[@nestjs/mongoose].InjectModel()()',
    '#{MongoDatabase,Mongoose}.collection()',
    '[mongodb].Collection()',
  ),
  sink('nosql', `#MongoCollection.{${ONE}}(0)`),
  sink('nosql', `#MongoCollection.{${MANY}}(0)`, 'many'),
  sink('nosql', `#MongoCollection.{${BY_ID}}(0)`, 'id'),
  sink('nosql', '#MongoCollection.aggregate(0)', 'pipeline'),
  sink('nosql', '#MongoCollection.distinct(1)'),
  // With a second argument, or a text, `where` only names a field.
  alias(
    'MongooseQuery',
    `#MongoCollection.{${ONE},${MANY},where}()`,
    '#MongooseQuery.{where,or,and,nor,sort,select,limit,skip,populate}()',
  ),
  sink('nosql', '#{MongoCollection,MongooseQuery}.where?(!1)(0)'),
  sink('nosql', '#MongooseQuery.{or,and,nor}(0)'),
  sink('code', `#MongoCollection.{${ONE},${MANY}}(0).$where`, 'written'),
  sink('code', '#MongoCollection.$where(0)'),
  sanitizer(`#MongoCollection.{${ONE},${MANY},${BY_ID},aggregate,distinct}`),
  sanitizer('#Mongoose.sanitizeFilter', 'nosql'),
  sanitizer('[mongo-sanitize]', 'nosql'),
  sanitizer('[mongodb|bson].ObjectId'),
  sanitizer('#Mongoose.Types.ObjectId'),
);
