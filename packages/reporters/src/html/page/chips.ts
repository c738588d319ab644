import { button, element, numeral } from './dom.js';

/** Buttons that each let one value through. With none pressed, all pass. */
export class Chips<Item> {
  readonly node: HTMLElement;
  readonly name: string;
  private readonly chips: Map<string, HTMLButtonElement> = new Map();

  /** Each chip is coloured by its `data-` attribute of the label's name. */
  constructor(
    label: string,
    values: readonly string[],
    private readonly chipOf: (item: Item) => string | undefined,
  ) {
    this.name = label.toLowerCase();
    for (const value of values) {
      const tone = { [`data-${this.name}`]: value };
      const toggle = (): void => {
        chip.ariaPressed = String(chip.ariaPressed !== 'true');
        chip.dispatchEvent(new Event('input', { bubbles: true }));
      };
      const chip = button({ class: 'chip', ...tone }, toggle, value, element('b', ''));
      this.chips.set(value, chip);
    }
    const group = { class: 'chips', role: 'group', 'aria-label': label };
    this.node = element('div', group, ...this.chips.values());
  }

  /** The pressed ones, with commas between. */
  get value(): string {
    return [...this.chips]
      .flatMap(([one, chip]) => (chip.ariaPressed === 'true' ? one : []))
      .join();
  }

  set value(values: string) {
    for (const [one, chip] of this.chips)
      chip.ariaPressed = String(values.split(',').includes(one));
  }

  /** The items that pass. Each chip is given the number that choosing it would show. */
  apply(items: Item[]): Item[] {
    for (const [value, chip] of this.chips) {
      const count = items.filter((item) => this.chipOf(item) === value).length;
      chip.lastElementChild?.replaceChildren(numeral(count));
    }
    const chosen: (string | undefined)[] = this.value.split(',');
    return this.value === '' ? items : items.filter((item) => chosen.includes(this.chipOf(item)));
  }
}
