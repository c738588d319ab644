import type { Application, Framework } from '../framework.js';
import { aiohttp } from './aiohttp.js';
import { django } from './django.js';
import { express } from './express.js';
import { fastapi } from './fastapi.js';
import { fastify } from './fastify.js';
import { fileRoutes } from './file-routes.js';
import { flask } from './flask.js';
import { nestjs } from './nestjs.js';
import { openApi } from './open-api.js';
import { procedures } from './procedures.js';
import { sockets } from './sockets.js';

/** By language. Each is made anew for an application. */
export const FRAMEWORKS: Readonly<Record<string, readonly ((app: Application) => Framework)[]>> = {
  javascript: [express, fastify, nestjs, procedures, sockets, fileRoutes, openApi],
  python: [flask, django, fastapi, aiohttp, openApi],
};
