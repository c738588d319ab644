/** Spells out a grouped import: `a::{b, c::{d as e}}` gives `a::b` and `a::c::d`. */
export function expandGroups(text: string): string[] {
  const bare = text.replace(/\/\/.*|\/\*[^]*?(?:\*\/|$)/g, '').replace(/\sas\s+\w+/g, '');
  const paths: string[] = [];
  const prefixes = [''];
  for (const [, name = '', mark] of bare.replace(/\s/g, '').matchAll(/([^{},]*)([{},]|$)/g)) {
    const path = (prefixes.at(-1) ?? '') + name;
    if (mark === '{') prefixes.push(path);
    else if (name) paths.push(path);
    if (mark === '}') prefixes.pop();
  }
  return paths;
}
