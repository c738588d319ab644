import { createApp } from './app.js';
import { openDatabase } from './database.js';

const app = createApp(await openDatabase());

// This app is vulnerable on purpose, so the address is fixed to loopback.
const server = app.listen(Number(process.env.PORT ?? 3000), '127.0.0.1', (error) => {
  if (error) throw error;
  console.log(`Stock room is at http://127.0.0.1:${server.address().port}`);
});
