import { expect, test } from 'vitest';
import { analyzeProject } from './project.js';

test('a slip that a file repeats has one cause', async () => {
  const text = `
export function sizes(a, b) {
  const first = !a && a.length;
  const second = !b && b.length;
  return first + second;
}
export const third = (c) => !c && c.length;
export function title(text) {
  return text.replace('<', '&lt;');
}
export function label(text) {
  return text.replace('<', '&lt;');
}
export const quote = (text) => text.replace('"', '&quot;');`;
  const { claims } = await analyzeProject({ 'index.js': text });
  const causes = claims.map(({ cause, bugId }) => cause ?? bugId);
  const groups = [...new Set(causes)].map((cause) =>
    claims.filter((_, at) => causes[at] === cause).map(({ location }) => location.startLine),
  );
  expect(groups.sort((a, b) => Number(a[0]) - Number(b[0]))).toEqual([[3, 4], [7], [9, 12], [14]]);
});
