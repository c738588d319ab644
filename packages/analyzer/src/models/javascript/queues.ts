import { alias, handler, rows } from '../rows.js';

// What a job is given is what the application has queued, so it is no input by itself.
export const queues = rows(
  alias('Bull', '[bull]()', '[bull].Queue()'),
  handler('job', '#Bull.process(last)'),
  handler('job', '[bullmq].Worker(1)'),
  alias('Agenda', '[agenda]()', '[agenda|@hokify/agenda].Agenda()'),
  handler('job', '#Agenda.define(1)'),
  handler('job', '#Agenda.define(2)'),
  alias('PgBoss', '[pg-boss]()'),
  handler('job', '#PgBoss.work(last)'),
);
