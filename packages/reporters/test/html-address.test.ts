import { tabulateEntryPoints } from '@bug-hunter/contracts/internal';
import type { Page } from 'playwright-core';
import { describe, expect, it } from 'vitest';
import { renderReport } from '../src/index.js';
import { NO_BROWSER, heading, tab, texts, useBrowser } from './browser.js';
import { finding, report } from './sample-report.js';
import { ENTRY_POINTS, EXPORT, entryPoint } from './sample-routes.js';

const REPORT = report({
  findings: [
    finding({ bugId: 'top', claim: 'Top.', severity: 'Critical', file: 'index.js' }),
    finding({ bugId: 'api', claim: 'Nested.', file: 'api/index.js', entryPoints: [EXPORT] }),
    finding({ bugId: 'low', claim: 'Minor.', severity: 'Low', file: 'api/index.js' }),
  ],
  hypotheses: [
    {
      ...{ id: 'xss:api/a b.js:1', claim: 'Lead.', file: 'api/a b.js', lines: '1' },
      ...{ question: 'Is it escaped?', priority: 1, crossReferences: [] },
    },
  ],
  files: ['index.js', 'api/index.js'].map((path) => ({ path, outcome: 'scanned', lines: 9 })),
  ...tabulateEntryPoints(ENTRY_POINTS),
});

const hashOf = (page: Page) => page.evaluate(() => location.hash);
const onScreen = async (page: Page) => [
  ...(await texts(page, '[role=tab][aria-selected=true]')),
  ...(await texts(page, '.detail h2:visible, td .place:visible')),
];

describe.skipIf(NO_BROWSER)("the HTML report's address (skipped without Chromium)", () => {
  const openHtml = useBrowser();
  const open = async (hash = '', given = REPORT) => {
    const page = await openHtml(renderReport(given, 'html'));
    const url = page.url().replace(/#.*/, '');
    await page.goto('about:blank');
    await page.goto(url + hash);
    return page;
  };
  /** This page shows `shown`, and so does another that is opened on its address. */
  const expectLink = async (page: Page, ...shown: string[]) => {
    await expect.poll(() => onScreen(page)).toEqual(shown);
    expect(await onScreen(await open(await hashOf(page)))).toEqual(shown);
  };

  it('names the finding or hypothesis that a search or a filter shows', async () => {
    const page = await open();
    await page.getByRole('option', { name: 'Nested.' }).click();
    await page.getByLabel('Search findings').fill('minor');
    await expectLink(page, 'Findings', 'Minor.');
    await page.getByLabel('Search findings').fill('');
    await page.getByRole('button', { name: /^Critical/ }).click();
    expect(await hashOf(page)).toBe('#top');
    await page.getByRole('button', { name: /^Critical/ }).click();
    await page.getByLabel('Status').selectOption('hypothesis');
    await expectLink(page, 'Findings', 'Lead.');
  });

  it('names an entry point, an empty result and a filtered tab', async () => {
    const page = await open('#api');
    await page.getByLabel('Search findings').fill('no such & thing?');
    await expectLink(page, 'Findings', 'Nothing matches these filters');
    await tab(page, 'Entry points');
    await page.getByLabel('Search entry points').fill('orders');
    await expectLink(page, 'Entry points', '/orders/{id}');
    await page.getByRole('button', { name: /^public/ }).click();
    await expectLink(page, 'Entry points', 'Nothing matches these filters');
    await tab(page, 'Coverage');
    await page.getByRole('button', { name: /^api\// }).click();
    await expectLink(page, 'Coverage', 'api/index.js');
    await tab(page, 'Checks and cost');
    await expectLink(page, 'Checks and cost');
  });

  it('goes back and forward through tabs and links', async () => {
    const page = await open();
    const seen = [await onScreen(page)];
    for (const act of [
      () => tab(page, 'Coverage'),
      () => page.getByLabel('Findings in api/index.js').click(),
      () => page.getByRole('link', { name: 'GET /export' }).click(),
    ]) {
      await act();
      await expect.poll(() => onScreen(page)).not.toEqual(seen.at(-1));
      seen.push(await onScreen(page));
    }
    for (const at of [2, 1, 0]) {
      await page.goBack();
      await expect.poll(() => onScreen(page)).toEqual(seen[at]);
    }
    for (const at of [1, 2, 3]) {
      await page.goForward();
      await expect.poll(() => onScreen(page)).toEqual(seen[at]);
    }
  });

  it.each([
    ['#gone', 'Findings', 'gone'],
    ['#%E0%<b>', 'Findings', '%E0%%3Cb%3E'],
    ['#/changes', 'Findings', '/changes'],
    ['#entry-point/GET%20/gone', 'Entry points', 'GET /gone'],
  ])('says that %s is not in the report, and shows no other', async (hash, title, id) => {
    const page = await open(hash);
    await expectLink(page, title, 'Not in this report');
    expect(await texts(page, '.detail:visible p')).toEqual([expect.stringContaining(`“${id}”`)]);
    expect(await page.locator('.row[aria-selected=true]:visible').count()).toBe(0);
    await page.keyboard.press('j');
    await expectLink(page, title, title === 'Findings' ? 'Top.' : '/export');
  });

  it('shows nothing for a filter whose value the report lacks', async () => {
    const page = await open('#/findings?file=gone.js');
    expect(await heading(page)).toBe('Nothing matches these filters');
  });

  it('keeps a link to an entry point when a later scan has more', async () => {
    const page = await open('#api');
    await page.getByRole('link', { name: 'GET /export' }).click();
    await expect.poll(() => heading(page)).toBe('/export');
    const more = tabulateEntryPoints([entryPoint('GET /a'), ...ENTRY_POINTS]);
    expect(await heading(await open(await hashOf(page), { ...REPORT, ...more }))).toBe('/export');
  });

  it('catches up after the browser ignored a change of address', async () => {
    const page = await open('#top');
    await page.evaluate(() => {
      history.replaceState = () => void Reflect.deleteProperty(history, 'replaceState');
    });
    await page.keyboard.press('j');
    await expect.poll(() => hashOf(page), { timeout: 10_000 }).toBe('#api');
  });

  it("opens only a file's own findings from its count", async () => {
    const page = await open();
    await tab(page, 'Coverage');
    await page.getByLabel('Findings in index.js').click();
    await expect.poll(() => texts(page, '.row .claim:visible')).toEqual(['Top.']);
  });
});
