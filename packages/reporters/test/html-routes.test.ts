import { reportSchema, tabulateEntryPoints, type EntryPoint } from '@bug-hunter/contracts/internal';
import type { BrowserContextOptions, Page } from 'playwright-core';
import { describe, expect, it } from 'vitest';
import { renderReport } from '../src/index.js';
import { NO_BROWSER, heading, startPrinting, tab, texts, useBrowser } from './browser.js';
import { finding, report, reportFilledWith } from './sample-report.js';
import { ENTRY_POINTS, EXPORT, entryPoint } from './sample-routes.js';

const FINDINGS = [
  finding({ bugId: 'other', claim: 'Other.' }),
  finding({ bugId: 'shell', claim: 'Shell.', entryPoints: [EXPORT] }),
];

const listed = (page: Page) => texts(page, '.routes .row .place');
const showMap = (page: Page) => tab(page, 'Entry points');

describe.skipIf(NO_BROWSER)('the map in the HTML report (skipped without Chromium)', () => {
  const openHtml = useBrowser();
  const open = (all: EntryPoint[], options?: BrowserContextOptions) => {
    const stored = reportSchema.parse(report({ findings: FINDINGS, ...tabulateEntryPoints(all) }));
    return openHtml(renderReport(stored, 'html'), options);
  };

  it('filters by access, method and findings, and searches middleware', async () => {
    const page = await open(ENTRY_POINTS);
    await showMap(page);
    await expect.poll(() => listed(page)).toHaveLength(4);
    await page.getByRole('button', { name: /^public/ }).click();
    await page.getByRole('button', { name: /^unknown/ }).click();
    expect(await listed(page)).toEqual(['/export', 'mail']);
    await page.getByLabel('Show only').selectOption('With findings (1)');
    expect(await listed(page)).toEqual(['/export']);
    await page.getByLabel('Method or kind').selectOption('DELETE');
    expect(await heading(page)).toBe('Nothing matches these filters');
    await page.getByRole('button', { name: 'Show everything' }).click();
    await page.keyboard.type('/SIGNEDIN');
    expect(await listed(page)).toEqual(['/orders/{id}']);
    expect(await texts(page, '.route dd code')).toEqual([
      ...['!user.isAdmin', 'signedIn', 'admin', 'params.id', 'orders'],
    ]);
  });

  it('links a finding to its entry point and back, past filters and namesakes', async () => {
    const namesake = { ...EXPORT, handler: { file: 'mock/server.ts', line: 1, endLine: 2 } };
    const page = await open([namesake, ...ENTRY_POINTS]);
    await showMap(page);
    await page.getByLabel('Search entry points').fill('orders');
    await page.getByRole('tab', { name: 'Findings' }).click();
    await page.keyboard.press('j');
    await page.getByRole('link', { name: 'GET /export' }).click();
    await expect.poll(() => heading(page)).toBe('/export');
    expect(await page.locator('.route').innerText()).toContain('src/routes/export.ts:13');
    await page.reload();
    await page.getByRole('link', { name: 'Shell.' }).click();
    await expect.poll(() => heading(page)).toBe('Shell.');
    await page.goBack();
    await expect.poll(() => heading(page)).toBe('/export');
  });

  it('holds 3,000 on a phone with only the rows in sight, and prints them as a table', async () => {
    const long = 'a-long-segment/'.repeat(8);
    const all = Array.from({ length: 3000 }, (_, at) => entryPoint(`GET /${long}${at}`));
    const page = await open(all, { viewport: { width: 340, height: 700 } });
    await showMap(page);
    await page.getByRole('listbox', { name: 'Entry points' }).press('End');
    expect(await heading(page)).toBe(`/${long}2999`);
    expect(await page.locator('body *').count()).toBeLessThan(1000);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(340);
    await page.getByLabel('Search entry points').fill('/299');
    await startPrinting(page);
    expect(await page.locator('.routes tbody tr:visible').count()).toBe(11);
  });

  it('explains an empty map, and has no tab for a report without one', async () => {
    const page = await open([]);
    await showMap(page);
    expect(await page.locator('.empty:visible').innerText()).toContain('No entry point was found');
    const older = await openHtml(renderReport(report(), 'html'));
    expect(await older.getByRole('tab').allInnerTexts()).not.toContain('Entry points');
  });

  it('keeps markup in paths, names and code as text', async () => {
    const markup = '</script><img src=missing.png onerror=console.log(1)>';
    const page = await openHtml(renderReport(reportFilledWith(markup), 'html'));
    await showMap(page);
    expect(await heading(page)).toBe(markup);
    expect(await page.locator('body img').count()).toBe(0);
  });
});
