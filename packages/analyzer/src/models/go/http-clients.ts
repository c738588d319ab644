import { rows, sink } from '../rows.js';

export const httpClients = rows(
  sink('request', '[net/http].{Get,Head,Post}(0)'),
  sink('request', '[net/http].NewRequest(1)'),
  sink('request', '[net/http].NewRequestWithContext(2)'),
);
