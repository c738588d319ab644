import type { PageData } from '../page-data.js';
import { button, element } from './dom.js';

function switchTheme(): void {
  const { dataset } = document.documentElement;
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  dataset['theme'] = (dataset['theme'] ?? system) === 'dark' ? 'light' : 'dark';
}

export function header({ subtitle, summary, figures, incomplete }: PageData): HTMLElement {
  const tiles = figures.map(({ value, label }) => element('p', '', element('b', '', value), label));
  return element(
    'header',
    'top',
    element(
      'div',
      'heading',
      element('h1', '', 'Bug Hunter report'),
      element('p', 'aside', subtitle),
    ),
    element('div', 'figures', ...tiles),
    button({ class: 'theme', 'aria-label': 'Switch between light and dark' }, switchTheme),
    element('p', 'summary', summary),
    incomplete &&
      element(
        'div',
        { class: 'incomplete', role: 'alert' },
        element('b', '', 'The scan is incomplete: bugs may be missing.'),
        ...incomplete.map((reason) => element('p', '', reason)),
      ),
  );
}
