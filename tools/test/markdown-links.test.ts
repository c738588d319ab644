import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { expect, it } from 'vitest';
import { root } from '../workspace.mjs';

const NOT_OURS = /^(?:\..*|node_modules|dist|fixtures)$/;

function pagesBelow(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return NOT_OURS.test(entry.name) ? [] : pagesBelow(path);
    return entry.name.endsWith('.md') ? [path] : [];
  });
}

const outsideFences = (page: string): string =>
  readFileSync(page, 'utf8').replace(/^(`{3,})[^]*?^\1/gm, '');

/** The anchors that GitHub makes of a page's headings. */
const anchorsOf = (page: string): string[] =>
  [...outsideFences(page).matchAll(/^#+ (.+)/gm)].map(([, title = '']) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

function brokenLinks(page: string): string[] {
  const prose = outsideFences(page).replace(/(`+).*?\1/g, '');
  const links = [...prose.matchAll(/\]\((?![a-z]+:)([^)\s]+)\)/g)].map(([, link = '']) => link);
  return links.filter((link) => {
    const [path, anchor] = link.split('#');
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(target) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  });
}

it('every relative link in our Markdown leads to a file, and to a heading of it', () => {
  const pages = pagesBelow(root);
  expect(pages).toContain(join(root, 'docs/start.md'));
  const broken = pages.flatMap((page) =>
    brokenLinks(page).map((link) => `${relative(root, page)}: ${link}`),
  );
  expect(broken).toEqual([]);
});
