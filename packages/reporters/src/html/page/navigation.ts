import { ROUTE_PREFIX, tabHash } from './addresses.js';
import type { Filters } from './filters.js';
import type { SplitView } from './split-view.js';
import type { Tabs } from './tabs.js';

export interface Panel {
  title: string;
  node: HTMLElement;
  filters?: Pick<Filters<unknown>, 'query' | 'set'>;
  list?: Pick<SplitView<unknown>, 'hash' | 'open' | 'reveal' | 'press'>;
}

/**
 * Shows what the address names, and after each thing that the reader does makes the address name
 * what is shown. Another tab is a new step in the history; a choice within a tab is not.
 */
export function navigate(tabs: Tabs, panels: readonly Panel[]): void {
  let addressed = 0;
  let focused: EventTarget | null = null;
  let retry: number | undefined;

  function writeAddress(): void {
    const { title = '', filters, list } = panels[tabs.current] ?? {};
    const hash = list?.hash ?? tabHash(title, filters?.query);
    clearTimeout(retry);
    try {
      if (addressed !== tabs.current) history.pushState(null, '', hash);
      else if (location.hash !== hash) history.replaceState(null, '', hash);
    } catch {
      // Browsers limit such calls, as when a key is held down: some throw, others do nothing.
    }
    if (location.hash === hash) addressed = tabs.current;
    else retry = window.setTimeout(writeAddress, 1000);
  }

  function settle(): void {
    writeAddress();
    if (focused instanceof Element && !focused.checkVisibility()) tabs.focusPanel();
  }

  function follow(): void {
    const { hash } = location;
    const [name, query] = hash.split('?');
    const named = panels.findIndex(({ title }) => tabHash(title) === name);
    const routes = panels.findIndex(({ title }) => title === 'Entry points');
    addressed = Math.max(0, hash.startsWith(ROUTE_PREFIX) ? routes : named);
    tabs.show(addressed);
    // After Back or Forward, the browser then returns to where the reader was.
    scrollTo(0, 0);
    const { filters, list, title = '' } = panels[addressed] ?? {};
    if (named < 0 && hash !== '') list?.open(hash);
    else if (list || hash !== tabHash(title, filters?.query)) {
      // A table that is already right keeps the rows that were added to it.
      filters?.set(Object.fromEntries(new URLSearchParams(query)));
    }
    if (query && named >= 0) list?.reveal();
    settle();
  }

  addEventListener('focusin', ({ target }) => (focused = target));
  addEventListener('keydown', (event) => {
    const isTaken = event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey;
    if (!isTaken && panels[tabs.current]?.list?.press(event)) event.preventDefault();
  });
  for (const type of ['click', 'input', 'keydown']) addEventListener(type, settle);
  addEventListener('popstate', follow);
  follow();
}
