import { button, element } from './dom.js';

export class Tabs {
  readonly bar: HTMLElement;
  readonly panels: HTMLElement[];
  current: number = 0;
  private readonly tabs: HTMLButtonElement[];

  constructor(contents: readonly { title: string; nodes: HTMLElement[] }[]) {
    this.tabs = contents.map(({ title }, at) =>
      button(
        { role: 'tab', id: `tab-${at}`, 'aria-controls': `panel-${at}` },
        () => this.show(at),
        title,
      ),
    );
    this.panels = contents.map(({ nodes }, at) =>
      element(
        'div',
        { role: 'tabpanel', id: `panel-${at}`, 'aria-labelledby': `tab-${at}` },
        ...nodes,
      ),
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

  show(index: number): void {
    this.current = index;
    this.tabs.forEach((tab, at) => {
      tab.ariaSelected = String(at === index);
      tab.tabIndex = at === index ? 0 : -1;
      this.panels[at]?.classList.toggle('inactive', at !== index);
    });
  }
}
