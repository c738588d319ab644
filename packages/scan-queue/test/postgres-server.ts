/* eslint-disable @nx/enforce-module-boundaries -- test servers are no part of a package's exports */
export * from '../../subprocess/test/postgres-server.js';
