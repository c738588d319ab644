import { alias, record, rows, segment, source } from '../rows.js';

export const gin = rows(
  alias('GinContext', '[github.com/gin-gonic/gin].Context()'),
  alias('Request', '#GinContext.Request'),
  source('query', '#GinContext.{Query,DefaultQuery}()'),
  segment('#GinContext.Param()'),
  record('body', '#GinContext.{ShouldBind,ShouldBindJSON,BindJSON}(0)'),
);
