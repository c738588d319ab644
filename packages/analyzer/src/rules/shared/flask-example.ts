import type { RuleExample } from '../../rule-description.js';

/** Two Flask views that differ in what they return. */
export function flaskExample(imports: string, buggy: string, fixed: string): RuleExample {
  const view = (result: string): string =>
    `from flask import Flask, request\n${imports}\n\napp = Flask(__name__)\n\n` +
    `@app.route('/')\ndef view():\n    return ${result}`;
  return { file: 'app.py', buggy: view(buggy), fixed: view(fixed) };
}
