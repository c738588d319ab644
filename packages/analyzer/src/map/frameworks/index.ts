import type { Application, Framework } from '../framework.js';
import { aiohttp } from './aiohttp.js';
import { chi } from './chi.js';
import { connect } from './connect.js';
import { contracts } from './contracts.js';
import { django } from './django.js';
import { echo } from './echo.js';
import { elysia } from './elysia.js';
import { express } from './express.js';
import { fastapi } from './fastapi.js';
import { fastify } from './fastify.js';
import { fiber } from './fiber.js';
import { fileRoutes } from './file-routes.js';
import { flaskAdmin } from './flask-admin.js';
import { flask } from './flask.js';
import { gin } from './gin.js';
import { goLambda } from './go-lambda.js';
import { goRestful } from './go-restful.js';
import { goSwagger } from './go-swagger.js';
import { gorillaMux } from './gorilla-mux.js';
import { gqlgen } from './gqlgen.js';
import { graphGophers } from './graph-gophers.js';
import { grpc } from './grpc.js';
import { hapi } from './hapi.js';
import { hono } from './hono.js';
import { httpRouter } from './http-router.js';
import { huma } from './huma.js';
import { koa } from './koa.js';
import { lambda } from './lambda.js';
import { macaron } from './macaron.js';
import { meteor } from './meteor.js';
import { nestjs } from './nestjs.js';
import { netHttp } from './net-http.js';
import { nextConnect } from './next-connect.js';
import { oapiCodegen } from './oapi-codegen.js';
import { ogen } from './ogen.js';
import { openApi } from './open-api.js';
import { procedures } from './procedures.js';
import { pyramid } from './pyramid.js';
import { sails } from './sails.js';
import { smallServers } from './small-servers.js';
import { sockets } from './sockets.js';

/** By language. Each is made anew for an application. */
export const FRAMEWORKS: Readonly<Record<string, readonly ((app: Application) => Framework)[]>> = {
  javascript: [
    express,
    koa,
    hono,
    fastify,
    hapi,
    elysia,
    nestjs,
    procedures,
    contracts,
    sockets,
    nextConnect,
    fileRoutes,
    openApi,
    lambda,
    meteor,
    sails,
  ],
  python: [flask, flaskAdmin, django, fastapi, aiohttp, smallServers, pyramid, openApi, lambda],
  go: [
    netHttp,
    chi,
    gorillaMux,
    httpRouter,
    gin,
    echo,
    fiber,
    macaron,
    grpc,
    connect,
    gqlgen,
    graphGophers,
    oapiCodegen,
    ogen,
    goSwagger,
    huma,
    goRestful,
    goLambda,
  ],
};
