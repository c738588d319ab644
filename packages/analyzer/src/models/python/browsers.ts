import { alias, role, rows, sink } from '../rows.js';

const driven = rows(
  // Playwright and Pyppeteer hand out their pages in many ways.
  sink('request', '*.goto?(!1)(0|url)'),
  alias('BrowserPage', '*.{new_page,newPage}()', '[playwright].{sync_api,async_api}.Page()'),
  role('loaded-page', '#BrowserPage.{set_content,setContent}(0|html)'),
  sink('code', '#BrowserPage.{evaluate,evaluate_handle,add_init_script}(0)', 'page'),
  alias(
    'WebDriver',
    '[selenium|seleniumwire].webdriver.{Chrome,Firefox,Edge,Safari,Remote}()',
    '[selenium].webdriver.{chrome,firefox,remote}.webdriver.WebDriver()',
    '[undetected_chromedriver].Chrome()',
  ),
  sink('request', '#WebDriver.get(0|url)'),
  sink('code', '#WebDriver.{execute_script,execute_async_script}(0)', 'page'),
);

const printed = rows(
  sink('request', '[pdfkit|imgkit].from_url(0|url)'),
  role('loaded-page', '[pdfkit|imgkit].from_string(0|input)'),
  // A fetcher of the program's own is where addresses are filtered.
  sink('request', '[weasyprint].HTML?(!url_fetcher)(0|url)'),
  role('loaded-page', '[weasyprint].HTML?(!url_fetcher)(string)'),
);

export const browsers = rows(driven, printed);
