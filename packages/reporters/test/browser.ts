import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium, type Browser, type BrowserContextOptions, type Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';

const NAMED = process.env['CHROMIUM'];
const PROGRAM = (NAMED ? [NAMED] : ['chromium', 'chromium-browser', 'google-chrome'])
  .flatMap((name) => (process.env['PATH'] ?? '').split(delimiter).map((dir) => resolve(dir, name)))
  .find(existsSync);

/** A browser that CHROMIUM names must exist, so that CI never skips. */
export const NO_BROWSER = PROGRAM === undefined && !NAMED;

export type Open = (html: string, options?: BrowserContextOptions) => Promise<Page>;

/** Opens pages from disk. A test fails if its page logs an error or asks for anything else. */
export function useBrowser(): Open {
  let browser: Browser;
  beforeAll(async () => {
    if (PROGRAM === undefined) throw new Error(`CHROMIUM names ${NAMED}, which was not found.`);
    browser = await chromium.launch({
      executablePath: PROGRAM,
      args: ['--disable-gpu', '--disable-quic'],
    });
  });
  afterAll(() => browser?.close());

  return async (html, options) => {
    const folder = mkdtempSync(join(tmpdir(), 'bug-hunter-page-'));
    writeFileSync(join(folder, 'report.html'), html);
    const url = pathToFileURL(join(folder, 'report.html')).href;
    const page = await browser.newPage({ offline: true, ...options });
    const faults: string[] = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => faults.push(message.text()));
    page.on('request', (request) => request.url().startsWith(url) || faults.push(request.url()));
    onTestFinished(async () => {
      await page.close();
      rmSync(folder, { recursive: true, force: true });
      expect(faults).toEqual([]);
    });
    await page.goto(url);
    return page;
  };
}

export const texts = (page: Page, selector: string) => page.locator(selector).allInnerTexts();
export const heading = (page: Page) => page.locator('.detail h2:visible').innerText();
export const tab = (page: Page, name: string) => page.getByRole('tab', { name }).click();

export async function startPrinting(page: Page): Promise<void> {
  await page.evaluate(() => dispatchEvent(new Event('beforeprint')));
  await page.emulateMedia({ media: 'print' });
}
