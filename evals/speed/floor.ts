// The floor: parses and walks the files that a JSON list names, with the scanner's own parser and
// its cheapest settings, and does nothing else.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type * as morph from 'ts-morph';

const { ts } = createRequire(import.meta.url)('ts-morph') as typeof morph;
const options = {
  languageVersion: ts.ScriptTarget.Latest,
  jsDocParsingMode: ts.JSDocParsingMode.ParseNone,
};
const { forEachChild } = ts;
let nodes = 0;
function visit(node: morph.ts.Node): void {
  nodes++;
  forEachChild(node, visit);
}

for (const path of JSON.parse(readFileSync(process.argv[2] ?? '', 'utf8')) as string[]) {
  visit(ts.createSourceFile(path, readFileSync(path, 'utf8'), options, false));
}
console.log(nodes);
