import type { Report } from '@bug-hunter/contracts';
import { tabulateEntryPoints, type FileCoverage } from '@bug-hunter/contracts/internal';
import type { Page } from 'playwright-core';
import { describe, expect, it } from 'vitest';
import { renderReport } from '../src/index.js';
import { NO_BROWSER, startPrinting, tab, texts, useBrowser } from './browser.js';
import { MIDDLE, SINK, SOURCE, finding, report, reportFilledWith, step } from './sample-report.js';
import { EXPORT, entryPoint } from './sample-routes.js';

const many = <Item>(length: number, make: (at: number) => Item) =>
  Array.from({ length }, (_, at) => make(at));

const LARGE = report({
  findings: many(310, (at) =>
    finding({
      bugId: `b${at}`,
      file: at === 309 ? 'd0/f0.ts' : 'd1/f1.ts',
      trace: at === 0 ? [SOURCE, ...many(18, () => MIDDLE), SINK] : [SOURCE, SINK],
      entryPoints: at === 0 ? [EXPORT, ...many(7, (n) => entryPoint(`GET /r${n}`))] : [],
    }),
  ),
  files: many<FileCoverage>(300, (at) => ({ path: `d${at % 40}/f${at}.ts`, outcome: 'scanned' })),
  gaps: many(210, (at) => ({ file: `g${at}.ts`, reason: 'parse-error', detail: 'Unexpected.' })),
  ...tabulateEntryPoints([EXPORT, ...many(2010, (at) => entryPoint(`GET /r${at}`))]),
});

/** Whether the first of them that is rendered is wholly in the window. */
const inSight = (page: Page, selector: string) =>
  page
    .locator(`${selector}:visible`)
    .first()
    .evaluate((node) => {
      const { top, bottom } = node.getBoundingClientRect();
      return top >= 0 && bottom <= innerHeight;
    });

const focused = (page: Page) =>
  page.evaluate(() => {
    const node = document.activeElement;
    return node?.checkVisibility() && node !== document.body ? (node.role ?? node.tagName) : 'lost';
  });

describe.skipIf(NO_BROWSER)("the HTML report's layout (skipped without Chromium)", () => {
  const openHtml = useBrowser();
  const open = (given: Report, width = 1280) =>
    openHtml(renderReport(given, 'html'), { viewport: { width, height: 700 } });

  it.each([1280, 390])("shows a folder's files and says so, at %i px", async (width) => {
    const page = await open(LARGE, width);
    await tab(page, 'Coverage');
    await page.getByLabel('Search files').fill('d7/');
    await page.getByRole('button', { name: /^d0\// }).click();
    expect(await texts(page, 'td .place:visible')).toHaveLength(8);
    expect(await inSight(page, 'td .place')).toBe(true);
    expect(await page.getByRole('status').innerText()).toBe('8 shown · folder: d0/');
    await page.getByRole('button', { name: 'Show everything' }).click();
    expect(await page.getByRole('status').innerText()).toBe('300 shown');
    expect(await focused(page)).toBe('SECTION');
  });

  it('prints every list whole, and returns to a page of rows', async () => {
    const page = await open(LARGE);
    await startPrinting(page);
    const counts = await page.evaluate(() =>
      ['.printed .entry', '.printed .entry .part', '.routes tbody tr', 'td .key', 'tbody tr'].map(
        (selector) =>
          [...document.querySelectorAll(selector)].filter((one) => one.checkVisibility()).length,
      ),
    );
    const [gaps, aboutTheRun] = [210, 4];
    expect(counts).toEqual([310, 8, 2011, 300, 2011 + 300 + gaps + aboutTheRun]);
    await page.evaluate(() => dispatchEvent(new Event('afterprint')));
    expect(await page.locator('td .key').count()).toBe(200);
  });

  it('cuts nothing off at 390 px, in any tab', async () => {
    const page = await open(reportFilledWith('a_long_name_'.repeat(9)), 390);
    for (const name of await page.getByRole('tab').allInnerTexts()) {
      await tab(page, name);
      const cut = await page.evaluate(() =>
        [...document.querySelectorAll('html, body *')]
          .filter((node) => node.clientWidth > 0 && node.scrollWidth > node.clientWidth + 1)
          .filter((node) => getComputedStyle(node).textOverflow !== 'ellipsis')
          .map((node) => `${node.tagName}.${node.className}`),
      );
      expect(cut, name).toEqual([]);
    }
  });

  it('brings the finding of a link into sight at 390 px', async () => {
    const page = await open(LARGE, 390);
    await tab(page, 'Coverage');
    await page.getByLabel('Findings in d1/f1.ts').click();
    await expect.poll(() => inSight(page, '.detail h2')).toBe(true);
    await page.evaluate(() => scrollTo(0, 0));
    await page.goto(page.url().replace(/#.*|$/, '#b309'));
    await expect.poll(() => page.locator('.facts:visible').innerText()).toContain('id b309');
    expect(await inSight(page, '.detail h2')).toBe(true);
  });

  it.each([1280, 390])('keeps Next under the pointer, at %i px', async (width) => {
    const page = await open(LARGE, width);
    const next = page.getByLabel('Next step');
    await next.hover();
    const box = await next.boundingBox();
    for (let count = 1; count < 20; count++) {
      await page.mouse.down();
      await page.mouse.up();
      expect(await next.boundingBox()).toEqual(box);
      expect(await inSight(page, '.step[aria-current]')).toBe(true);
    }
    expect(await texts(page, '.step[aria-current] .role')).toEqual(['SINK']);
  });

  it('marks where code is cut', async () => {
    const windowed = (code: string, codeColumn?: number) => ({
      ...step('step', 'a.ts', 1, code, 'x', 'on its way'),
      codeColumn,
    });
    const full = 'x'.repeat(240);
    const unfinished = { ...SOURCE, location: { ...SOURCE.location, endLine: 16 } };
    const trace = [
      unfinished,
      windowed(full, 1),
      windowed(full, 9),
      windowed('x;', 9),
      windowed(full),
    ];
    const page = await open(report({ findings: [finding({ trace })] }));
    expect(await texts(page, '.source .number')).toEqual(['14', '…']);
    expect(await texts(page, '.step:not(.source) code')).toEqual([
      ...[`${full}…`, `…${full}…`, '…x;', full],
    ]);
  });

  it('passes the focus on when its element goes away', async () => {
    const page = await open(LARGE);
    await page.getByLabel('Search findings').fill('nothing');
    await page.getByRole('button', { name: 'Show everything' }).press('Enter');
    expect(await focused(page)).toBe('listbox');
    await page.getByLabel('Next step').press('j');
    expect(await focused(page)).toBe('listbox');
    await page.keyboard.press('k');
    await page.getByRole('link', { name: 'GET /export' }).press('Enter');
    await expect.poll(() => page.locator('.route').isVisible()).toBe(true);
    expect(await focused(page)).toBe('listbox');
    await page.goBack();
    await expect.poll(() => page.locator('.route').isVisible()).toBe(false);
    expect(await focused(page)).toBe('listbox');
    await tab(page, 'Coverage');
    await page.getByRole('button', { name: 'Show more' }).first().press('Enter');
    expect(await focused(page)).toBe('TR');
  });
});
