import { expect, test } from 'vitest';
import { modelSchema } from '../src/index.js';
import { analyzeProject } from './project.js';

const file = (name, imports, code) =>
  `package ${name}\n\nimport (\n${imports.map((path) => `\t"${path}"\n`).join('')})\n\n${code}\n`;
const project = (imports, code, others = {}) => ({
  'go.mod': 'module shop.example/app\n\ngo 1.24\n',
  'main.go': file('main', imports, code),
  ...others,
});
const server = (imports, top, body, others) =>
  project(
    ['net/http', ...imports],
    `${top}

func main() {
	http.HandleFunc("POST /a/{id}", func(w http.ResponseWriter, r *http.Request) {
		${body}
	})
	http.ListenAndServe(":80", nil)
}`,
    others,
  );
const causes = ({ blindGaps }) =>
  blindGaps.map(({ reason, cause }) => `${reason} ${cause.subject}`);

test('an entry point lists its inputs as they are sent', async () => {
  const { entryPoints } = await analyzeProject(
    project(
      ['github.com/gin-gonic/gin'],
      `type Note struct {
	Title string \`json:"title,omitempty" form:"heading"\`
}

func bind(c *gin.Context, into any) { c.ShouldBindJSON(into) }

func main() {
	router := gin.New()
	router.PUT("/notes/:id", func(c *gin.Context) {
		var note Note
		bind(c, &note)
		theme, _ := c.Request.Cookie("theme")
		println(note.Title, c.Query("draft"), c.Request.UserAgent(), theme.Value)
	})
	router.GET("/health", func(c *gin.Context) { c.Status(200) })
	router.Run()
}`,
    ),
  );
  const inputs = entryPoints.map((one) =>
    one.inputs.map((at) => `${at.channel}.${at.name}`).sort(),
  );
  expect(inputs).toEqual([
    ['body.title', 'cookie.theme', 'header.User-Agent', 'params.id', 'query.draft'],
    [],
  ]);
});

test('a package is one gap, and its rows close it and let the input through', async () => {
  const files = server(
    ['os', 'lib.example/forms/v2'],
    'type Note struct{ Path string }',
    `var note Note
		forms.Decode(r, &note)
		os.Remove(note.Path)
		os.ReadFile(forms.Trim(r.FormValue("name")))
		forms.Count(r.FormValue("name"))`,
  );
  const before = await analyzeProject(files);
  expect(causes(before)).toEqual(['unmodelled-call [lib.example/forms/v2]']);
  const models = before.blindGaps[0].cause.rows.map((row) => modelSchema.parse(row));
  const after = await analyzeProject(files, { models });
  expect(causes(after)).toEqual([]);
  expect(after.claims.filter(({ ruleId }) => ruleId === 'path-traversal')).toHaveLength(2);
});

test('a number, an error and a context lose no input', async () => {
  const analysis = await analyzeProject(
    server(
      ['encoding/json', 'fmt', 'lib.example/remote'],
      'type Note struct{ Page int }',
      `var note Note
		json.NewDecoder(r.Body).Decode(&note)
		_, _, err := r.FormFile("data")
		remote.Call(r.Context(), note.Page, err, fmt.Errorf("no %s", r.FormValue("name")))`,
    ),
  );
  expect(causes(analysis)).toEqual([]);
});

test.each([
  ['github.com/kataras/iris', 'github.com/kataras/iris/v12', 'iris.New().Listen(":80")'],
  ['lib.example/web', 'lib.example/web', 'web.New().GET("/a", func(c *web.Context) {})'],
  ['A server', 'lib.example/web', 'web.ListenAndServe(":80")'],
])('a server that the map does not show is a gap: %s', async (subject, path, code) => {
  const analysis = await analyzeProject(project([path], `func main() {\n\t${code}\n}`));
  expect(causes(analysis)).toEqual([`no-entry-points ${subject}`]);
});

const handler = (name) =>
  `func ${name}(w http.ResponseWriter, r *http.Request) {\n\tos.Remove(r.FormValue("name"))\n}`;

test('a handler that nothing mounts is in doubt, and one of another package that is mounted is not', async () => {
  const { claims, hypotheses } = await analyzeProject(
    server(['shop.example/app/notes'], '', 'notes.Drop(w, r)', {
      'notes/drop.go': file('notes', ['net/http', 'os'], handler('Drop')),
      'notes/purge.go': file('notes', ['net/http', 'os'], handler('Purge')),
    }),
  );
  const files = (all) =>
    all.filter(({ ruleId }) => ruleId === 'path-traversal').map((one) => one.file);
  expect([files(claims), files(hypotheses)]).toEqual([['notes/drop.go'], ['notes/purge.go']]);
});

test('a sample that shows the product is in doubt, and a mock leaves no gap', async () => {
  const analysis = await analyzeProject(
    server(['shop.example/app/notes'], '', 'notes.Open()', {
      'notes/open.go': file('notes', [], 'func Open() {}'),
      'examples/basic/main.go': file(
        'main',
        ['net/http', 'os', 'shop.example/app/notes'],
        `${handler('drop')}\n\nfunc main() {\n\tnotes.Open()\n\thttp.HandleFunc("/drop", drop)\n}`,
      ),
      'notes/mocks/store.go': file(
        'mocks',
        ['net/http', 'github.com/stretchr/testify/mock'],
        'type Store struct{ mock.Mock }\n\nfunc (s *Store) Hook(r *http.Request) { s.Called(r) }',
      ),
    }),
  );
  const isPath = ({ ruleId }) => ruleId === 'path-traversal';
  expect(analysis.claims.filter(isPath)).toEqual([]);
  expect(analysis.hypotheses.filter(isPath)).toHaveLength(1);
  expect(causes(analysis)).toEqual([]);
});
