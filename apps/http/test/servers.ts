/* eslint-disable @nx/enforce-module-boundaries -- test servers are no part of a package's exports */
export * from '../../../packages/scan-queue/test/git-server.js';
export * from '../../../packages/subprocess/test/postgres-server.js';
