import { reportSchema, type Report } from '@bug-hunter/contracts';
import type { BrowserContextOptions, Page } from 'playwright-core';
import { describe, expect, it } from 'vitest';
import { renderReport } from '../src/index.js';
import { NO_BROWSER, heading, startPrinting, tab, texts, useBrowser } from './browser.js';
import { SINK, diffReport, finding, report, reportFilledWith, step } from './sample-report.js';

const PYTHON = step(
  'sink',
  'app/db.py',
  7,
  'def find(name): cur.execute(f"{name}")  # why',
  'f"{name}"',
  'run',
);
const SPENT = {
  ...{ inputTokens: 12_000, outputTokens: 800, cacheReadTokens: 0, cacheWriteTokens: 0 },
  ...{ reasoningTokens: 0, calls: 3, unmeasuredCalls: 0, costUsd: 0.42, durationMs: 9000 },
};
const MIXED = report({
  run: {
    ...report().run,
    usage: {
      caps: {},
      total: SPENT,
      roles: [{ ...SPENT, role: 'skeptic', model: 'm' }],
      confirmedBugs: 0,
      perConfirmedBug: null,
    },
  },
  findings: [
    finding({ bugId: 'shell', claim: 'Shell.' }),
    finding({
      bugId: 'sql',
      claim: 'SQL.',
      severity: 'Medium',
      ruleId: 'sql-injection',
      file: 'app/db.py',
      trace: [PYTHON],
    }),
    finding({
      bugId: 'race',
      claim: 'Race.',
      severity: 'Low',
      ruleId: undefined,
      trace: undefined,
      status: 'needs-review',
    }),
  ],
  excerpts: [
    { file: 'src/archive.ts', startLine: 30, lines: ['function archive(job) {', SINK.code, '}'] },
  ],
  files: [
    { path: 'app/db.py', outcome: 'scanned', lines: 9 },
    { path: 'app/main.go', outcome: 'not-analysed', reason: 'no-hunter', lines: 11 },
    { path: 'src/archive.ts', outcome: 'scanned', lines: 40 },
    { path: 'src/archive.test.ts', outcome: 'skipped', reason: 'test' },
  ],
  verification: {
    ok: true,
    checks: [{ id: 'unit', kind: 'test', required: true, status: 'PASS', findingIds: ['shell'] }],
  },
});

const listed = (page: Page) => texts(page, '.row .claim');
const style = (page: Page, selector: string, name: string) =>
  page
    .locator(selector)
    .first()
    .evaluate((node, key) => getComputedStyle(node).getPropertyValue(key), name);

describe.skipIf(NO_BROWSER)('the HTML report (skipped when Chromium is not on PATH)', () => {
  const openHtml = useBrowser();
  // Through stored JSON, as a service would once the code is gone.
  const open = (given: Report, options?: BrowserContextOptions) =>
    openHtml(
      renderReport(reportSchema.parse(JSON.parse(renderReport(given, 'json'))), 'html'),
      options,
    );

  it('filters by severity, rule and status, and searches code and paths', async () => {
    const page = await open(MIXED);
    expect(await listed(page)).toEqual(['Shell.', 'SQL.', 'Race.']);
    await page.getByRole('button', { name: /^Medium/ }).click();
    await page.getByRole('button', { name: /^Low/ }).click();
    expect(await listed(page)).toEqual(['SQL.', 'Race.']);
    await page.getByLabel('Status').selectOption('needs-review');
    expect(await listed(page)).toEqual(['Race.']);
    await page.getByLabel('Rule').selectOption('sql-injection');
    expect(await heading(page)).toBe('Nothing matches these filters');
    await page.getByRole('button', { name: 'Show everything' }).click();
    await page.getByLabel('Search findings').fill('CUR.execute db.py');
    expect([await listed(page), await heading(page)]).toEqual([['SQL.'], 'SQL.']);
  });

  it('steps through findings and traces by keyboard, and links to a finding', async () => {
    const page = await open(MIXED);
    const marked = () => page.locator('[aria-current] mark').innerText();
    const lines = () => texts(page, '.sink .number:visible');
    expect([await marked(), await lines()]).toEqual(['req.query.name', ['31']]);
    for (let count = 0; count < 3; count++) await page.keyboard.press('ArrowRight');
    expect([await marked(), await lines()]).toEqual(['job.name', ['30', '31', '32']]);
    await page.keyboard.press('ArrowLeft');
    expect(await marked()).toBe('name');

    await page.keyboard.type('jjk');
    expect(page.url()).toMatch(/#sql$/);
    await page.reload();
    expect(await heading(page)).toBe('SQL.');
    await page.keyboard.type('/job');
    expect(await listed(page)).toEqual(['Shell.', 'Race.']);
    await page.keyboard.press('Enter');
    await page.keyboard.press('ArrowDown');
    expect(await heading(page)).toBe('Race.');
    expect(await texts(page, '.hit code')).toEqual(['  exec(`tar czf ${job.name}.tgz data`);']);

    await page.getByRole('tab', { name: 'Findings' }).press('ArrowRight');
    expect(await page.getByRole('heading', { name: 'Coverage map' }).isVisible()).toBe(true);
  });

  it('highlights each language by its own grammar', async () => {
    const page = await open(MIXED);
    expect(await texts(page, '.source [data-token=keyword]')).toEqual(['const']);
    await page.keyboard.press('j');
    expect(await texts(page, '[data-token=keyword], [data-token=comment]')).toEqual([
      'def',
      '# why',
    ]);
  });

  it('follows the system theme, and switches', async () => {
    const page = await open(MIXED, { colorScheme: 'dark' });
    const colours = async () => [
      await style(page, 'body', 'background-color'),
      await style(page, 'body', 'color'),
    ];
    const dark = ['rgb(15, 18, 24)', 'rgb(227, 231, 238)'];
    expect(await colours()).toEqual(dark);
    await page.getByLabel('Switch between light and dark').click();
    expect(await colours()).toEqual(['rgb(245, 246, 248)', 'rgb(26, 31, 41)']);
    await page.emulateMedia({ colorScheme: 'light' });
    await page.getByLabel('Switch between light and dark').click();
    expect(await colours()).toEqual(dark);
  });

  it('maps coverage, and shows checks and cost', async () => {
    const page = await open(MIXED);
    await tab(page, 'Checks and cost');
    const rows = await texts(page, 'tr:visible');
    expect(rows).toContain('unit\ttest, required\tPASS\tshell');
    expect(rows).toContain('skeptic (m)\t3\t12,000\t0\t800\t$0.42\t9.0 s');
    await tab(page, 'Coverage');
    expect(await texts(page, '.folder')).toEqual([
      'app/\n1 of 2 analysed',
      'src/\n1 of 2 analysed',
    ]);
    await page.getByLabel('Outcome').selectOption('skipped');
    expect(await texts(page, 'td .place')).toEqual(['src/archive.test.ts']);
    await page.getByLabel('Outcome').selectOption('');
    await page.getByRole('button', { name: /^app\// }).click();
    expect(await texts(page, 'td .place')).toEqual(['app/main.go', 'app/db.py']);
    await page.getByLabel('Findings in app/db.py').click();
    await expect.poll(() => listed(page)).toEqual(['SQL.']);
  });

  it('opens a diff scan on what is new, and keeps the rest at hand', async () => {
    const page = await open(diffReport());
    expect(await listed(page)).toEqual(['The fresh bug.']);
    expect(await page.locator('main').textContent()).not.toContain('Confirmed');
    await page.getByLabel('Status').selectOption('suppressed');
    expect(await page.locator('.detail').innerText()).toContain('admins only');
    await page.getByLabel('Status').selectOption('dismissed');
    expect(await page.locator('.detail').innerText()).toContain('the name is a constant');
    await tab(page, 'Changes');
    expect(await texts(page, 'h2:visible')).toEqual([
      'Resolved',
      'Newly skipped',
      'Newly suppressed',
    ]);
  });

  it('never shows an incomplete scan as clean', async () => {
    const page = await open(
      report({ findings: [], complete: false, incompleteReasons: ['a.js vanished'] }),
    );
    expect(await page.getByRole('alert').innerText()).toContain('a.js vanished');
    expect(await heading(page)).toBe('No findings so far');
  });

  it('holds 5,000 findings with only the rows in sight', async () => {
    const findings = Array.from({ length: 5000 }, (_, at) =>
      finding({ bugId: `b${at}`, claim: `Bug ${at}.` }),
    );
    const page = await open(report({ findings }));
    await page.getByRole('listbox', { name: 'Findings' }).press('End');
    expect(await heading(page)).toBe('Bug 4999.');
    expect((await listed(page)).at(-1)).toBe('Bug 4999.');
    expect(await page.locator('body *').count()).toBeLessThan(1000);
    await page.getByLabel('Search findings').fill('b4321');
    expect(await listed(page)).toEqual(['Bug 4321.']);
  });

  it('fits a phone, and prints every finding in light colours', async () => {
    const page = await open(MIXED, { viewport: { width: 340, height: 700 }, colorScheme: 'dark' });
    for (const name of ['Coverage', 'Checks and cost', 'Findings']) {
      await tab(page, name);
      expect(await page.evaluate(() => document.documentElement.scrollWidth), name).toBe(340);
    }
    await startPrinting(page);
    expect(await texts(page, 'h2:visible')).toEqual([
      ...['Shell.', 'SQL.', 'Race.'],
      ...['Coverage map', 'Files', 'Checks', 'Cost', 'This run'],
    ]);
    expect(await style(page, 'body', 'color')).toBe('rgb(26, 31, 41)');
  });

  it('keeps markup in code, file names and prose as text', async () => {
    const markup = `</script><!--<script>"'><img src=missing.png onerror=console.log(1)>&lt;`;
    const page = await openHtml(renderReport(reportFilledWith(`${markup}\u202e`), 'html'));
    const shown = `${markup}\\u202e`;
    await page.getByLabel('Status').selectOption('');
    await page.evaluate(() => dispatchEvent(new Event('beforeprint')));
    expect(await heading(page)).toBe(shown);
    expect(await texts(page, '.detail .source code')).toEqual([shown, shown, shown]);
    expect(await page.locator('td .place').last().textContent()).toBe(shown);
    expect(await page.locator('body img, body script, [onerror]').count()).toBe(0);
    expect(await page.locator('body').textContent()).not.toContain('\u202e');
  });

  it('has a policy that refuses markup from a string', async () => {
    const html = renderReport(MIXED, 'html');
    expect(html).toMatch(
      /content="default-src 'none'; script-src 'sha256-[^' ]+'; style-src 'sha256-[^' ]+';/,
    );
    const page = await openHtml(html);
    page.removeAllListeners('console');
    await expect(page.evaluate(() => (document.body.innerHTML = '<b>'))).rejects.toThrow(
      'TrustedHTML',
    );
  });
});
