import { alias, handler, rows } from '../rows.js';

export const jobs = rows(
  alias('Cron', '[github.com/robfig/cron].{New,Cron}()'),
  handler('job', '#Cron.AddFunc(1)'),
  handler('job', '#Cron.{AddJob,Schedule}(1).Run'),
  alias('TaskMux', '[github.com/hibiken/asynq].{NewServeMux,ServeMux}()'),
  handler('job', '#TaskMux.HandleFunc(1)'),
  handler('job', '#TaskMux.Handle(1).ProcessTask'),
);
