import { describe, expect, it } from 'vitest';
import { CLEAN, Project, outcomes, places } from './project.js';

const APP = `from flask import Flask, render_template, request
from flask_sqlalchemy import SQLAlchemy
app = Flask(__name__)
db = SQLAlchemy(app)
class Note(db.Model):
    body = db.Column(db.Text)
@app.post("/notes")
def add():
    db.session.add(Note(body=request.form["body"]))
@app.get("/notes")
def notes():
    rows = Note.query.all()
    return render_template("notes.html", notes=rows)
`;
const TEMPLATES = {
  'templates/notes.html': '{% for note in notes %}\n<p>{{ note.body|safe }}</p>{% endfor %}\n',
  'templates/script.html': '{{ title }}<script>start()</script>\n',
  'templates/orphan.html': '<p>{{ body|safe }}</p>\n',
  'templates/broken.jinja': '<p>{{ body </p>\n',
  'templates/plain.html': '<p>Hello</p>\n',
  'static/widget.html': '<p>{{ count }}</p>\n',
};

describe('Jinja and Django templates', () => {
  it('S1: count as scanned only as far as they were read', async () => {
    const result = await new Project({ 'app.py': APP, ...TEMPLATES }).scan();
    expect(outcomes(result)).toEqual({
      'app.py': 'scanned',
      'templates/broken.jinja': 'not-analysed unparsable',
      'templates/notes.html': 'scanned',
      'templates/orphan.html': 'limited unknown-construct',
      'templates/script.html': 'scanned',
    });
    expect(places(result)).toEqual(['templates/notes.html:2']);
    const trace = result.report.findings[0]?.trace ?? [];
    expect(trace.map(({ role, location }) => `${role} ${location.startLine}`)).toEqual([
      'source 9',
      'step 9',
      'step 12',
      'step 13',
      'sink 2',
    ]);
  });

  it('are read only for their scripts where no Python code could render them', async () => {
    const result = await new Project({ 'a.js': CLEAN, ...TEMPLATES }).scan();
    expect(outcomes(result)).toEqual({
      'a.js': 'scanned',
      'templates/broken.jinja': 'not-analysed no-hunter',
      'templates/script.html': 'scanned',
    });
  });
});
