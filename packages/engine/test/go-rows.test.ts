import { describe, expect, it } from 'vitest';
import { checkModels } from '../src/index.js';
import { Project, places } from './project.js';

const DB = `package db

func Run(text string) {}

func Clean(text string) string { return text }

func Load(into any) error { return nil }

type Runner interface {
	Run(text string)
}

type Pool struct{}

func New() *Pool { return &Pool{} }

func (p *Pool) Run(text string) {}
`;

/** The body is on line 16. */
function project(body: string, ...rows: object[]): Project {
  return new Project({
    'bug-hunter.config.json': JSON.stringify({
      models: rows.map((row) => ({ language: 'go', ...row })),
    }),
    'go.mod': 'module example.com/shop\n',
    'internal/db/doc.go': 'package db\n',
    'internal/db/pool.go': DB,
    'web.go': `package shop

import (
	"net/http"
	"os"

	"example.com/shop/internal/db"
	"github.com/acme/kit/v3"
)

type Server struct{ runner db.Runner }

func (s *Server) Handle(w http.ResponseWriter, r *http.Request) {
	name := r.FormValue("name")
	var in struct{ Name string }
	${body}
}

func keep(text string) {}
`,
  });
}

const sink = (route: string): object => ({ type: 'sink', kind: 'path', route });
const source = (route: string): object => ({ type: 'source', record: true, route });

describe('a row for Go', () => {
  it.each([
    ['kit.Run(name)', sink('[github.com/acme/kit].Run(0)')],
    ['kit.Run(name)', sink('[github.com/acme/kit/v3].Run(0)')],
    ['var c kit.Client; c.Run(name)', sink('[github.com/acme/kit].Client().Run(0)')],
    ['_, c := kit.Dial(); c.Run(name)', sink('[github.com/acme/kit].Dial().$1.Run(0)')],
    ['kit.Bind(&in); os.Remove(in.Name)', source('[github.com/acme/kit].Bind(0)')],
    ['db.Run(name)', sink('[./internal/db].Run(0)')],
    ['keep(name)', sink('[./].keep(0)')],
    ['db.New().Run(name)', sink('[./internal/db].Pool.Run(0)')],
    ['db.New().Run(name)', sink('[./internal/db].Pool().Run(0)')],
    ['db.New().Run(name)', sink('[./internal/db].New().Run(0)')],
    ['s.runner.Run(name)', sink('[./internal/db].Pool.Run(0)')],
    ['s.runner.Run(name)', sink('[./internal/db].Runner.Run(0)')],
    ['db.Load(&in); os.Remove(in.Name)', source('[./internal/db].Load(0)')],
  ])('makes a bug of %s: %j', async (body, row) => {
    expect(places(await project(body).scan())).toEqual([]);
    const taught = project(body, row);
    expect(places(await taught.scan())).toEqual(['web.go:16']);
    const [check] = (await checkModels(taught.options)).artifact.rows;
    expect(check).toMatchObject({ status: 'matches', matches: [{ file: 'web.go', line: 16 }] });
  });

  it('tells a function of a package from a method of the same name', async () => {
    const taught = project('db.New().Run(name)', sink('[./internal/db].Run(0)'));
    expect(places(await taught.scan())).toEqual([]);
  });

  it("stands in for a function's body", async () => {
    const body = 'os.Remove(db.Clean(name))';
    expect(places(await project(body).scan())).toEqual(['web.go:16']);
    const row = { type: 'sanitizer', route: '[./internal/db].Clean', kinds: ['path'] };
    expect(places(await project(body, row).scan())).toEqual([]);
  });

  it('with a major version leaves the other rows of its library in force', async () => {
    const rows = [sink('[github.com/acme/kit].Run(0)'), sink('[github.com/acme/kit/v3].Other(0)')];
    expect(places(await project('kit.Run(name)', ...rows).scan())).toEqual(['web.go:16']);
  });

  it.each([
    [{ language: 'python', route: '[./internal/db].Run(0)' }, 'needs "language": "go"'],
    [{ language: 'python', route: '[github.com/acme/kit].Run(0)' }, 'needs "language": "go"'],
    [{ route: '[./internal/db/pool].Run(0)' }, 'package of internal/db/pool.go: "./internal/db"'],
    [{ route: '[./db].Run(0)' }, 'No package that is analysed is called "./db". Did you mean "./i'],
    [{ route: '[./internal/db].Runn(0)' }, 'Did you mean "Run"?'],
    [{ route: '[./internal/db].Pool.Runn(0)' }, 'Did you mean "Run"?'],
    [{ route: '[example.com/shop/internal/db].Run(0)' }, 'its folder, as in "[./internal/db]"'],
    [{ route: '[kit].Run(0)' }, 'Did you mean "github.com/acme/kit"?'],
    [{ route: '[http].Get(0)' }, 'Did you mean "net/http"?'],
  ])('that is mistaken is told why: %j', async (row, why) => {
    const { options } = project('db.Run(name); kit.Run(name)', { ...sink(''), ...row });
    const [check] = (await checkModels(options)).artifact.rows;
    expect([...(check?.mistakes ?? []), check?.hint].join(' ')).toContain(why);
  });

  it('that a gap proposes closes the gap', async () => {
    const body = 'os.Remove(kit.Tidy(name))';
    const { gaps } = (await project(body).scan()).report;
    const rows = gaps.flatMap(({ cause }) => cause?.rows ?? []);
    expect(rows).toMatchObject([{ language: 'go', type: 'flow' }]);
    const taught = await project(body, ...rows).scan();
    expect([...places(taught), ...taught.report.gaps]).toEqual(['web.go:16']);
  });
});
