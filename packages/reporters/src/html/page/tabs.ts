import { button, element } from './dom.js';

export class Tabs {
  readonly bar: HTMLElement;
  readonly panels: HTMLElement[];
  current: number = 0;
  private readonly tabs: HTMLButtonElement[];

  constructor(contents: readonly { title: string; node: HTMLElement }[]) {
    this.tabs = contents.map(({ title }, at) =>
      button(
        { role: 'tab', id: `tab-${at}`, 'aria-controls': `panel-${at}` },
        () => this.show(at),
        title,
      ),
    );
    this.panels = contents.map(({ node }, at) =>
      element('div', { role: 'tabpanel', id: `panel-${at}`, 'aria-labelledby': `tab-${at}` }, node),
    );
    this.bar = element('div', { role: 'tablist' }, ...this.tabs);
    this.bar.addEventListener('keydown', (event) => {
      if (event.altKey || (event.key !== 'ArrowLeft' && event.key !== 'ArrowRight')) return;
      event.preventDefault();
      const { length } = this.tabs;
      this.show((this.current + (event.key === 'ArrowLeft' ? length - 1 : 1)) % length);
      this.tabs[this.current]?.focus();
    });
    this.show(0);
  }

  /** Gives the focus to the panel's list, or else to its tab. */
  focusPanel(): void {
    const list = this.panels[this.current]?.querySelector<HTMLElement>('[tabindex]');
    (list?.checkVisibility() ? list : this.tabs[this.current])?.focus({ preventScroll: true });
  }

  show(index: number): void {
    this.current = index;
    this.tabs.forEach((tab, at) => {
      tab.ariaSelected = String(at === index);
      tab.tabIndex = at === index ? 0 : -1;
      this.panels[at]?.classList.toggle('inactive', at !== index);
    });
  }
}
