import { renderReport } from '@bug-hunter/reporters';
import { describe, expect, it } from 'vitest';
import { Project } from './project.js';

const app = (...lines) =>
  [
    "const { exec } = require('child_process');",
    "const app = require('express')();",
    "app.use(require('express-session')({ secret: process.env.SECRET }));",
    'const signedIn = (req, res, next) => (req.session.user ? next() : res.sendStatus(401));',
    "const admin = (req, res, next) => (req.session.user?.role === 'admin' ? next() : res.sendStatus(403));",
    ...lines,
    '',
  ].join('\n');
const run = (path, guard = '') =>
  `app.get('${path}', ${guard} (req, res) => exec('ls ' + req.query.dir));`;

async function reachesIn(files) {
  const { report } = await new Project(files).scan();
  return report.findings.map(({ reach, severity, ruleId }) => `${ruleId} ${reach} ${severity}`);
}

describe('severity and order', () => {
  it('follow who can start the flow', async () => {
    const code = app(
      run('/a', 'admin,'),
      run('/b', 'signedIn,'),
      run('/c'),
      "app.get('/d', (req, res) => res.redirect(req.query.to));",
      'app.listen(80);',
    );
    expect(await reachesIn({ 'a.js': code })).toEqual([
      'command-injection public Critical',
      'command-injection user High',
      'open-redirect undefined Medium',
      'command-injection role Medium',
    ]);
    const { report } = await new Project({ 'a.js': code }).scan();
    for (const format of ['pretty', 'markdown', 'sarif', 'html'])
      expect(renderReport(report, format), format).toContain('needs a role');
  });

  it.each([0, 1])('follow the least guarded of the inputs of a sink (order %i)', async (order) => {
    const routes = [
      "app.get('/a', admin, (req, res) => list(req.query.dir));",
      "app.get('/b', (req, res) => listHome(req.query.dir));",
    ];
    const code = app(
      "function list(dir) { exec('ls ' + dir); }",
      'function listHome(dir) { list(`/home/${dir}`); }',
      ...(order ? routes.reverse() : routes),
      'app.listen(80);',
    );
    const [finding] = (await new Project({ 'a.js': code }).scan()).report.findings;
    expect(finding).toMatchObject({ reach: 'public', severity: 'Critical' });
    expect(finding.runtimeTrigger).toMatch(/^GET \/b/);
  });

  it('take a request that only a peer can sign as one that needs a role', async () => {
    const code = app(
      "const { createHmac } = require('crypto');",
      "const sign = (body) => createHmac('sha256', process.env.SECRET).update(body).digest('hex');",
      "const peer = (req, res, next) => (req.get('x-signature') === sign(req.body) ? next() : res.sendStatus(401));",
      run('/a', 'peer,'),
      'app.listen(80);',
    );
    expect(await reachesIn({ 'a.js': code })).toEqual(['command-injection role Medium']);
  });

  it('do not lower an attack on the administrator', async () => {
    const page = "app.get('/a', admin, (req, res) => res.send(`<p>${req.query.q}</p>`));";
    expect(await reachesIn({ 'a.js': app(page, 'app.listen(80);') })).toEqual([
      'xss undefined High',
    ]);
  });
});

describe('a tool of the local user', () => {
  const COMMAND = '{ "name": "viewer", "bin": "a.js" }';

  it.each([
    [COMMAND, "app.listen(80, '127.0.0.1');", 'local Medium'],
    [COMMAND, 'app.listen(80);', 'public Critical'],
    ['{ "private": true }', "app.listen(80, '127.0.0.1');", 'public Critical'],
  ])('is a command on loopback: %s %s', async (manifest, listen, expected) => {
    const files = { 'package.json': manifest, 'a.js': app(run('/a'), listen) };
    expect(await reachesIn(files)).toEqual([`command-injection ${expected}`]);
  });

  const server = (...transports) =>
    [
      "import { exec } from 'node:child_process';",
      "import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';",
      "import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';",
      "import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';",
      "const server = new McpServer({ name: 'files', version: '1' });",
      "server.tool('list', async ({ dir }) => exec(`ls ${dir}`));",
      ...transports.map((name) => `await server.connect(new ${name}ServerTransport());`),
    ].join('\n');
  const python = (how) =>
    [
      'import os',
      'from mcp.server.fastmcp import FastMCP',
      'mcp = FastMCP("files")',
      '@mcp.tool()',
      'def show(folder: str):',
      '    os.system("ls " + folder)',
      `mcp.run(${how})`,
    ].join('\n');

  it.each([
    ['a.mjs', server('Stdio'), true],
    ['a.mjs', server('Stdio', 'StreamableHTTP'), false],
    ['a.mjs', server(), false],
    ['a.py', python(''), true],
    ['a.py', python('transport="sse"'), false],
  ])('is an MCP server with only stdio (%#)', async (path, code, isLocal) => {
    const reaches = await reachesIn({ [path]: code });
    expect(reaches.map((one) => one.includes('local'))).toEqual([isLocal]);
  });
});
